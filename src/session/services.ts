import { join, resolve } from 'node:path';
import { INIT_SCRIPT } from '../browser/frames/isolated-world.js';
import { BrowserHost } from '../browser/launch/browser-host.js';
import { isLoopback } from '../browser/proxy/direct.js';
import type { Limits, TabEnvironment } from '../browser/tab/environment.js';
import { Tabs } from '../browser/tab/tabs.js';
import { confine } from '../common/confine.js';
import { Emitter } from '../common/emitter.js';
import { messageOf } from '../common/failure.js';
import type { Locale } from '../common/result.js';
import { parseUrl } from '../common/url.js';
import { Recorder } from '../export/recorder.js';
import { type Decision, PolicyEngine } from '../policy/index.js';
import { Secrets } from '../policy/secrets.js';
import { Previews } from '../preview/live/previews.js';
import { Redactor } from '../redaction/redactor.js';
import { CodeRuns } from '../sandbox/code-runs.js';
import type { StorageAdapter } from '../storage/adapter.js';
import { resolveScope } from '../storage/scope.js';
import type { ToolDefinition } from '../tools/tool.js';
import type { ActivityEvent } from './activity.js';
import { Approvals } from './approvals/approvals.js';
import { Permissions } from './approvals/permissions.js';
import { resolveLimits, type SessionOptions } from './options.js';
import { PolicyGuard } from './pipeline/policy-guard.js';
import { ResultFormatter } from './pipeline/results.js';
import { ToolRegistry } from './pipeline/tool-registry.js';
import { Takeover } from './takeover.js';

/** What a session tells its host. */
export interface SessionEvents {
  /** A call started, made progress or ended. */
  activity: ActivityEvent;
  /** What `tools()` returns has changed. */
  tools: undefined;
  /** What `pages()` returns has changed. */
  pages: undefined;
  /** Something failed outside any call: a save of site data, or one of the host's own listeners. */
  error: Error;
}

export interface Foundation {
  root: string;
  storage: StorageAdapter;
  isModuleEnabled(name: string): boolean;
}

/** The parts of a session, wired together. */
export class SessionServices {
  readonly events: Emitter<SessionEvents> = new Emitter((error, name) => name !== 'error' && this.reportError(error));
  readonly redactor = new Redactor();
  readonly codeRuns = new CodeRuns();
  readonly workspace: { root: string; trusted: boolean };
  readonly storage: StorageAdapter;
  readonly locale: Locale;
  readonly limits: Limits;
  readonly policy: PolicyEngine;
  readonly secrets: Secrets;
  readonly permissions: Permissions;
  readonly questions: Approvals;
  readonly results: ResultFormatter;
  readonly registry: ToolRegistry;
  readonly previews: Previews;
  readonly host: BrowserHost;
  readonly tabs: Tabs;
  readonly control: Takeover;
  readonly recorder: Recorder;
  readonly guard: PolicyGuard;
  taskRoot: string | undefined;
  #offered = '';

  constructor(options: SessionOptions, { root, storage, isModuleEnabled }: Foundation) {
    const policy = options.policy instanceof PolicyEngine ? options.policy : new PolicyEngine(options.policy);
    const { redactor, reportError: onError } = this;
    const trusted = options.workspace?.trusted ?? true;
    this.workspace = { root, trusted };
    this.storage = storage;
    this.policy = policy;
    this.locale = options.locale ?? 'en';
    this.limits = resolveLimits(options.limits);
    this.secrets = new Secrets(options.secrets);
    for (const value of this.secrets.values()) redactor.add(value);
    this.permissions = new Permissions({ storage, workspaceRoot: root, onError });
    this.questions = new Approvals({
      confirm: options.confirm,
      permissions: this.permissions,
      locale: this.locale,
      isPreview: (url) => this.previews.serves(url),
    });
    this.results = new ResultFormatter(redactor, this.limits, (id) => this.tabs.find(id)?.url);
    this.registry = new ToolRegistry({ policy, isModuleEnabled, excluded: options.excludeTools ?? [] });
    this.previews = new Previews({
      root: () => this.place().root,
      tabs: () => this.tabs,
      trusted,
      policy,
      options: options.preview ?? {},
    });

    const isPreview = (url: string): boolean => this.previews.serves(url);
    const decideHost = (url: string): Decision => policy.decideHost(url, { preview: isPreview(url) });
    const isLocal = (url: string): boolean => isPreview(url) || isLoopback(parseUrl(url)?.hostname ?? '');
    this.host = new BrowserHost({
      browser: options.browser ?? {},
      storage,
      scope: resolveScope(options.dataStorage, options.workspace),
      workspaceRoot: root,
      decide: decideHost,
      filtering: () => policy.config.network.filter,
      initScript: INIT_SCRIPT,
      onPage: (page) => this.tabs.admit(page).catch(onError),
      onError,
    });
    const environment: TabEnvironment = {
      limits: this.limits,
      // The usual folder is the project's, which may have made it a link to any other.
      downloadsDir: async () =>
        options.downloadsDir === undefined
          ? confine(root, join('.tabwarden', 'downloads'), () => false)
          : resolve(root, options.downloadsDir),
      protectsFields: () => policy.config.sensitiveFields !== 'allow',
      mayShow: (url) => this.guard.mayShow(url),
      isLocal,
      mayInspect: (url) => policy.config.inspect === 'all' || (policy.config.inspect === 'local' && isLocal(url)),
      sources: {
        root: () => this.place().root,
        folderOf: (url) => this.previews.folderOf(url),
        fileAt: (url) => this.previews.staticFileAt(url),
        isProtected: (path) => policy.isProtectedFile(path),
      },
      decideHost,
      lastHeldAt: () => this.host.lastHeldAt(),
      failureFor: (url) => this.host.failureFor(url),
      redactor,
    };
    this.tabs = new Tabs(this.host, environment);
    this.tabs.on('change', () => this.events.emit('pages', undefined));
    this.control = new Takeover(this.tabs);
    const holdsSecret = (text: string): boolean => redactor.text(text) !== text;
    this.recorder = new Recorder({ tabs: () => this.tabs.all(), isPreview, mayShow: environment.mayShow, holdsSecret });
    this.guard = new PolicyGuard({
      policy,
      tabs: this.tabs,
      isPreview,
      place: () => this.place(),
      holdsKnownSecret: holdsSecret,
    });
  }

  /** The folder that tools work in. */
  place(): { root: string; inWorktree: boolean } {
    const taskRoot = this.policy.config.mode === 'builder' ? this.taskRoot : undefined;
    return { root: taskRoot ?? this.workspace.root, inWorktree: taskRoot !== undefined };
  }

  provide(source: unknown, tools: readonly ToolDefinition[]): void {
    this.registry.provide(source, tools);
    this.announceTools();
  }

  announceTools(): void {
    const before = this.#offered;
    this.#offered = JSON.stringify(this.registry.describeOffered());
    if (this.#offered !== before) this.events.emit('tools', undefined);
  }

  applyPolicy(): void {
    this.host.enforce();
    for (const { snapshots, page } of this.tabs.all()) {
      snapshots.dropCursors();
      // A diff would quote the lines of a frame that is now hidden.
      if (page.frames().length > 1) snapshots.forget();
    }
    this.announceTools();
  }

  readonly reportError = (error: unknown): void => {
    this.events.emit('error', error instanceof Error ? error : new Error(messageOf(error)));
  };
}
