import { setTimeout as sleep } from 'node:timers/promises';
import { ToolFailure } from '../common/failure.js';
import { parseUrl } from '../common/url.js';
import { ignore } from '../common/waiting.js';
import { AppRunner } from './app-runner.js';
import type { Difference } from './compare/differences.js';
import { matches } from './compare/varying.js';
import type { Comparer } from './comparer.js';
import { findingsOf, obviousFaults } from './findings.js';
import { type Scenario, signInOf } from './flows/flow.js';
import { pathOf } from './flows/requests.js';
import type { KnownScenarios } from './known-scenarios.js';
import type { VerifyCall, VerifyParts } from './types.js';

/** The agent's own page is brought up to date first. */
const DELAY_MS = 500;
const MAX_REPORTED = 5;

const refuse = (): Promise<never> =>
  Promise.reject(new ToolFailure('no_confirm', 'Nothing is asked in the background.', { status: 'declined' }));

/** After a save, looks for what obviously broke on the routes and flows that the agent is not looking at. */
export class AfterSaveCheck {
  readonly #parts: VerifyParts;
  readonly #known: KnownScenarios;
  readonly #comparer: Comparer;
  readonly #signIns: Map<string, Promise<boolean>>;
  /** For each scenario, the faults that the agent has been told of. */
  readonly #told = new Map<string, Set<string>>();
  /** The check that is under way. */
  #current: { abort: AbortController; scenarios: Promise<Scenario[]>; done: Promise<void> } | undefined;

  constructor(parts: VerifyParts, known: KnownScenarios, comparer: Comparer, signIns: Map<string, Promise<boolean>>) {
    this.#parts = parts;
    this.#known = known;
    this.#comparer = comparer;
    this.#signIns = signIns;
  }

  /** A newer save takes the place of the check that is under way. */
  start(): void {
    const earlier = this.stop();
    const abort = new AbortController();
    const scenarios = this.#scenarios().catch(() => []);
    const run = async (): Promise<void> => {
      if ((await scenarios).length === 0) return earlier;
      await Promise.all([earlier, sleep(DELAY_MS, undefined, { signal: abort.signal, ref: false })]);
      await this.#check(await scenarios, abort.signal);
    };
    const done = run()
      .catch((error: unknown) => {
        if (abort.signal.aborted) return;
        if (!(error instanceof ToolFailure)) this.#parts.reportError(error);
        this.#tell('other pages could not be checked after the save: call verify');
      })
      .then(() => {
        if (this.#current?.abort === abort) this.#current = undefined;
      });
    this.#current = { abort, scenarios, done };
  }

  async isUnderWay(): Promise<boolean> {
    const scenarios = (await this.#current?.scenarios) ?? [];
    return scenarios.length > 0 && this.#current !== undefined;
  }

  async stop(): Promise<void> {
    const current = this.#current;
    this.#current = undefined;
    current?.abort.abort();
    await current?.done;
  }

  async #scenarios(): Promise<Scenario[]> {
    const flows = await this.#known.flows();
    const { tabs, previews } = this.#parts;
    const shown = tabs
      .all()
      .flatMap(({ url, isVisible }) => (isVisible && previews.serves(url) && parseUrl(url)) || [])
      .map(pathOf);
    const routes = (await this.#known.routes(flows)).flatMap((queue) => queue.scenarios);
    const elsewhere = routes.filter(({ name }) => !shown.includes(name));
    return [...elsewhere, ...flows].filter(({ app }) => this.#known.runningAt(app));
  }

  async #check(scenarios: Scenario[], signal: AbortSignal): Promise<void> {
    const call: VerifyCall = {
      signal,
      progress: ignore,
      confirm: refuse,
      permitCommand: refuse,
      permitOpening: refuse,
    };
    // A reset would wipe the data under the agent's own page.
    const parts = { ...this.#parts, options: { ...this.#parts.options, reset: undefined } };
    const runner = new AppRunner(parts, call, new Map(this.#signIns));
    for (const tab of parts.tabs.all()) if (tab.isVisible) await parts.previews.refresh(tab, call);
    for (const scenario of scenarios) {
      const url = this.#known.runningAt(scenario.app);
      if (!url) continue;
      runner.useUrl(scenario.app, url);
      const needsReset =
        this.#parts.options.reset !== undefined && (scenario.kind === 'flow' || signInOf(scenario.signIn ?? scenario));
      if (needsReset || !(await runner.maySignIn(scenario))) continue;
      const baseline = await this.#known.baselineOf(scenario);
      if (baseline && (await this.#comparer.isKnownToPass(scenario, baseline, signal))) {
        this.#told.delete(scenario.name);
        continue;
      }
      const steps = scenario.kind === 'route' ? scenario.steps.slice(0, 1) : scenario.steps;
      const run = await runner.replay(
        { ...scenario, steps, time: baseline?.time ?? scenario.time },
        { depth: 'errors' },
      );
      // A page whose own POST was held back may fail for that alone.
      if (scenario.kind === 'route' && run.heldBack > 0 && !baseline) continue;
      const old = baseline ? obviousFaults(baseline).map(({ key }) => key) : [];
      const faults = obviousFaults(run).filter(({ key }) => !old.some((each) => matches(each, key)));
      this.#tellNew(scenario, faults);
    }
  }

  #tellNew(scenario: Scenario, faults: Difference[]): void {
    const told = this.#told.get(scenario.name);
    this.#told.set(scenario.name, new Set(faults.map(({ key }) => key)));
    const differences = faults.filter(({ key }) => !told?.has(key));
    for (const { places, lines } of findingsOf([{ scenario, differences }]).slice(0, MAX_REPORTED)) {
      this.#tell(`${places[0]} is broken after the save: ${lines[0]}`);
    }
  }

  #tell(text: string): void {
    const { tabs, previews } = this.#parts;
    for (const tab of tabs.all()) if (previews.serves(tab.url)) tab.report({ kind: 'preview', text });
  }
}
