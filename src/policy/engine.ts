import { Emitter } from '../common/emitter.js';
import { applyOptions, DEFAULT_CONFIG, type PolicyConfig, type PolicyOptions } from './config.js';
import type { Decision, Verdict } from './decision.js';
import { type PolicyRequest, Rules } from './rules.js';

/** The rules that an agent works under. It needs no browser, so a policy can be unit-tested. */
export class PolicyEngine {
  #rules: Rules;
  #givenFilter: boolean | undefined;
  readonly #events = new Emitter<{ change: PolicyConfig }>();

  /** Throws on a bad configuration, naming the entry. */
  constructor(options: PolicyOptions = {}) {
    this.#rules = new Rules(applyOptions(DEFAULT_CONFIG, options));
    this.#givenFilter = options.network?.filter;
  }

  /** The settings in force. Frozen: change them with {@link update}. */
  get config(): PolicyConfig {
    return this.#rules.config;
  }

  /** Whether a call may run, must be asked about, or is denied. Synchronous and pure; a denial beats all else. */
  decide(request: PolicyRequest): Decision {
    const { effect, reason, rule } = this.judge(request);
    return { effect, reason, rule };
  }

  /** @internal */
  judge(request: PolicyRequest): Verdict {
    return this.#rules.decide(request);
  }

  /** The domain rules alone, for an http, https, ws or wss URL. `preview` marks a running preview's server. */
  decideHost(url: string, options: { preview?: boolean } = {}): Decision {
    return this.#rules.decideHost(url, options.preview ?? false);
  }

  /** Whether the agent may see what a document at this URL holds, whichever tool would show it. */
  decidePage(url: string, options: { preview?: boolean } = {}): Decision {
    return this.#rules.decidePage(url, options.preview ?? false);
  }

  /** Whether a path, relative to the workspace, is never to be read, served or uploaded. */
  isProtectedFile(path: string): boolean {
    return this.#rules.isProtectedFile(path);
  }

  /**
   * Changes the settings that are named, at once, for open pages and connections too. A list replaces the old one.
   * A bad configuration throws and changes nothing.
   */
  update(options: PolicyOptions): void {
    this.#rules = new Rules(applyOptions(this.config, options, this.#givenFilter));
    this.#givenFilter = options.network?.filter ?? this.#givenFilter;
    this.#events.emit('change', this.config);
  }

  /** Calls `listener` after each update. Returns a function that removes it. */
  onChange(listener: (config: PolicyConfig) => void): () => void {
    return this.#events.on('change', listener);
  }
}
