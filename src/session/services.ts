import { setMaxListeners } from 'node:events';
import { INIT_SCRIPT } from '../browser/frames/isolated-world.js';
import { BrowserHost } from '../browser/launch/browser-host.js';
import { LOOPBACK_ONLY } from '../browser/launch/sandbox.js';
import { isLoopback } from '../browser/proxy/direct.js';
import type { Limits, TabEnvironment } from '../browser/tab/environment.js';
import { Lessons } from '../browser/tab/lessons.js';
import { Tabs } from '../browser/tab/tabs.js';
import { Emitter } from '../common/emitter.js';
import { messageOf } from '../common/failure.js';
import type { Locale } from '../common/result.js';
import { parseUrl } from '../common/url.js';
import { ignore, withTimeout } from '../common/waiting.js';
import { Recorder } from '../export/recorder.js';
import { type Decision, PolicyEngine } from '../policy/index.js';
import { Secrets } from '../policy/secrets.js';
import type { PreviewManager } from '../preview/preview-manager.js';
import { PreviewTabs } from '../preview/updates/preview-tabs.js';
import { Redactor } from '../redaction/redactor.js';
import { WorkspaceSecrets } from '../redaction/workspace-secrets.js';
import { CodeRuns } from '../sandbox/code-runs.js';
import type { StorageAdapter } from '../storage/adapter.js';
import { resolveScope } from '../storage/scope.js';
import type { ToolDefinition, ToolSource } from '../tools/tool.js';
import { Verifying } from '../verify/index.js';
import type { ReplaySession } from '../verify/replay/replay.js';
import { Review } from '../verify/review.js';
import type { ActivityEvent } from './activity.js';
import { Approvals } from './approvals/approvals.js';
import { Permissions } from './approvals/permissions.js';
import { downloadsFolder } from './downloads-folder.js';
import { resolveLimits, type SessionOptions } from './options.js';
import { PolicyGuard } from './pipeline/policy-guard.js';
import { ResultFormatter } from './pipeline/results.js';
import { ToolRegistry } from './pipeline/tool-registry.js';
import { attachFeatures } from './tab-features.js';
import { Takeover } from './takeover.js';
import { Undelivered } from './undelivered.js';

/** How long a host's tool source, a dev server or running code may hold up `close`. */
const CLOSE_MS = 10_000;

/** What a session tells its host. */
export interface SessionEvents {
  /** A call started, made progress or ended. */
  activity: ActivityEvent;
  /** What `tools()` returns has changed. */
  tools: undefined;
  /** What `pages()` returns has changed. */
  pages: undefined;
  /** What `verifyChanges()` returns may have changed. */
  changes: undefined;
  /** A download in a private tab has ended. The agent is not told. There is no `path` if it failed. */
  privateDownload: { text: string; path?: string };
  /** Something failed outside any call: a save of site data, or one of the host's own listeners. */
  error: Error;
}

export interface SessionSetup {
  root: string;
  storage: StorageAdapter;
  isModuleEnabled(name: string): boolean;
  openReplaySession(parent: SessionServices, previews: PreviewManager): Promise<ReplaySession>;
  /** For a replay's session: the agent's, whose secrets it knows, and the previews that its pages come from. */
  parent?: { services: SessionServices; previews: PreviewManager };
}

/** The parts of a session, wired together. */
export class SessionServices {
  readonly events: Emitter<SessionEvents> = new Emitter((error, name) => name !== 'error' && this.reportError(error));
  readonly redactor: Redactor;
  readonly workspaceSecrets: WorkspaceSecrets;
  readonly lessons: Lessons;
  readonly codeRuns = new CodeRuns();
  readonly workspace: { root: string; trusted: boolean };
  readonly storage: StorageAdapter;
  readonly undelivered = new Undelivered();
  readonly review = new Review(() => this.events.emit('changes', undefined));
  readonly locale: Locale;
  readonly limits: Limits;
  readonly policy: PolicyEngine;
  readonly secrets: Secrets;
  readonly permissions: Permissions;
  readonly approvals: Approvals;
  readonly results: ResultFormatter;
  readonly registry: ToolRegistry;
  readonly previews: PreviewTabs;
  readonly browserHost: BrowserHost;
  readonly tabs: Tabs;
  readonly takeover: Takeover;
  readonly recorder: Recorder;
  readonly verifying: Verifying;
  readonly guard: PolicyGuard;
  taskRoot: string | undefined;
  readonly #closer = new AbortController();
  /** Aborts as the session starts to close. */
  readonly closed: AbortSignal = this.#closer.signal;
  readonly #stopFollowingPolicy: () => void;
  #offered = '';

  constructor(options: SessionOptions, { root, storage, isModuleEnabled, openReplaySession, parent }: SessionSetup) {
    const policy = options.policy instanceof PolicyEngine ? options.policy : new PolicyEngine(options.policy);
    this.redactor = parent?.services.redactor ?? new Redactor(() => policy.config.sensitiveFields !== 'allow');
    this.workspaceSecrets =
      parent?.services.workspaceSecrets ?? new WorkspaceSecrets(this.redactor, (path) => policy.isProtectedFile(path));
    this.lessons = parent?.services.lessons ?? new Lessons();
    const { redactor, reportError: onError } = this;
    const trusted = options.workspace?.trusted ?? true;
    this.workspace = { root, trusted };
    this.storage = storage;
    this.policy = policy;
    this.locale = options.locale ?? 'en';
    this.limits = resolveLimits(options.limits);
    this.secrets = new Secrets(options.secrets);
    for (const value of this.secrets.values()) redactor.add(value);
    for (const variables of [process.env, options.preview?.env]) this.workspaceSecrets.addVariables(variables);
    this.permissions = new Permissions({ storage, workspaceRoot: root, onError });
    const isPreview = (url: string): boolean => (parent?.previews ?? this.previews).serves(url);
    this.approvals = new Approvals({
      confirm: options.confirm,
      permissions: this.permissions,
      locale: this.locale,
      isPreview,
    });
    this.results = new ResultFormatter(redactor, this.limits, (id) => this.tabs.find(id)?.url);
    this.registry = new ToolRegistry({ policy, isModuleEnabled, excluded: options.excludeTools ?? [] });
    this.previews = new PreviewTabs({
      root: () => this.workFolder().root,
      tabs: () => this.tabs,
      trusted,
      policy,
      options: options.preview ?? {},
      redact: (text) => redactor.text(text),
    });

    const { previews: sourcePreviews } = parent?.services ?? this;
    const isLocal = (url: string): boolean => isPreview(url) || isLoopback(parseUrl(url)?.hostname ?? '');
    const decideHost = (url: string): Decision =>
      this.browserHost.lacksSandbox && !isLocal(url)
        ? LOOPBACK_ONLY
        : policy.decideHost(url, { preview: isPreview(url) });
    this.browserHost = new BrowserHost({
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
      downloadsDir: (isPrivate) =>
        downloadsFolder({ root, given: options.downloadsDir, dataFolder: storage.folder }, isPrivate),
      onPrivateDownload: (outcome) => this.events.emit('privateDownload', outcome),
      protectsFields: () => policy.config.sensitiveFields !== 'allow',
      mayShow: (url) => this.guard.mayShow(url),
      isLocal,
      mayInspect: (url) => policy.config.inspect === 'all' || (policy.config.inspect === 'local' && isLocal(url)),
      maySetConditions: (url) => policy.config.conditions === 'all' || isLocal(url),
      sources: {
        root: () => this.workFolder().root,
        folderOf: (url) => sourcePreviews.folderOf(url),
        fileAt: (url) => sourcePreviews.staticFileAt(url),
        isProtected: (path) => policy.isProtectedFile(path),
      },
      decideHost,
      lastHeldAt: () => this.browserHost.lastHeldAt(),
      failureFor: (url) => this.browserHost.failureFor(url),
      redactor,
    };
    this.tabs = new Tabs(this.browserHost, environment, options.pageIdSuffix);
    this.tabs.on('change', () => this.events.emit('pages', undefined));
    this.takeover = new Takeover(this.tabs);
    this.recorder = new Recorder({
      tabs: () => this.tabs.all(),
      isPreview,
      mayShow: environment.mayShow,
      findSecrets: (text) => redactor.find(text),
    });
    this.verifying = new Verifying({
      options: options.verify ?? {},
      previews: this.previews,
      previewOptions: { ...options.preview, trusted, policy, redact: (text) => redactor.text(text) },
      tabs: this.tabs,
      root: () => this.workFolder().root,
      resolvePath: (path) => this.guard.resolvePath(path),
      openSession: (previews) => openReplaySession(this, previews),
      reportError: onError,
    });
    attachFeatures(this.tabs, this);
    this.guard = new PolicyGuard({
      policy,
      tabs: this.tabs,
      isPreview,
      workFolder: () => this.workFolder(),
      holdsKnownSecret: (text) => redactor.holdsKnownValue(text),
    });
    // Each call and each live view listens, and Node would print a warning at the eleventh.
    setMaxListeners(0, this.closed);
    this.#stopFollowingPolicy = policy.onChange(() => this.#applyPolicy());
  }

  /** The folder that tools work in. */
  workFolder(): { root: string; inWorktree: boolean } {
    const taskRoot = this.policy.config.mode === 'builder' ? this.taskRoot : undefined;
    return { root: taskRoot ?? this.workspace.root, inWorktree: taskRoot !== undefined };
  }

  /** Catches up with the secrets in the environment and in files, which a call's output may hold. */
  async learnSecrets(depth: 'quick' | 'whole'): Promise<void> {
    this.workspaceSecrets.addVariables(process.env);
    for (const root of new Set([this.workspace.root, this.workFolder().root]))
      await this.workspaceSecrets.scan(root, depth);
  }

  /** What the agent's next result must say, whatever it is about. Each is given once. */
  takeNotices(isBuiltIn: boolean): string[] {
    const ofBrowser = isBuiltIn ? this.#takeBrowserNotices() : [];
    return [...this.undelivered.takeNotices(), ...ofBrowser, ...this.previews.takeNotices()];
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

  /** Ends running calls, and stops every part. It always resolves. */
  async close(sources: readonly ToolSource[] = []): Promise<void> {
    this.#stopFollowingPolicy();
    this.#closer.abort(new Error('The session is closed. Launch another to go on.'));
    const others = [this.codeRuns, this.verifying, this.previews, ...sources].map(async (part) => part.close?.());
    const bounded = others.map((closing) => withTimeout(closing, CLOSE_MS, ignore));
    await Promise.all([this.browserHost.close(), ...bounded].map((closing) => closing.catch(this.reportError)));
    this.tabs.release();
  }

  #takeBrowserNotices(): string[] {
    const notices = [
      this.browserHost.takeRelaunchNotice() && 'The browser had quit, and was relaunched; its earlier pages are gone.',
      this.browserHost.takeStorageNotice(),
      this.takeover.takeNotice(),
    ];
    return notices.filter((notice) => typeof notice === 'string');
  }

  #applyPolicy(): void {
    this.browserHost.enforce();
    this.workspaceSecrets.forget();
    for (const { snapshots, page } of this.tabs.all()) {
      snapshots.dropCursors();
      // A diff would quote the lines of a frame that is now hidden.
      if (page.frames().length > 1) snapshots.forget();
    }
    this.announceTools();
    if (this.tabs.all().length > 0) this.events.emit('pages', undefined);
  }

  readonly reportError = (error: unknown): void => {
    this.events.emit('error', error instanceof Error ? error : new Error(messageOf(error)));
  };
}
