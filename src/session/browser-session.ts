import { type LiveView, type LiveViewOptions, openLiveView } from '../browser/live-view/live-view.js';
import type { Page, Tab } from '../browser/tab/tab.js';
import type { ToolResult } from '../common/result.js';
import type { ExportedTest } from '../export/test-source.js';
import type { ElementData } from '../inspect/element/inspect-element.js';
import { CurrentPick } from '../inspect/element/pick-element.js';
import type { PolicyEngine } from '../policy/index.js';
import type { PreviewManager } from '../preview/preview-manager.js';
import { withDeadlines } from '../storage/deadlines.js';
import { fileStorage } from '../storage/file.js';
import type { BrowserOutput } from '../tools/browser-tool.js';
import { listBrowserPages, listPages, type PageList } from '../tools/list-browser-pages.js';
import type { ToolDefinition, ToolSource } from '../tools/tool.js';
import type { VerifyReport } from '../verify/report.js';
import type { VerifyChange } from '../verify/review.js';
import { acceptChange } from './accept-change.js';
import type { Permissions } from './approvals/permissions.js';
import { instructions } from './instructions.js';
import { Modules } from './modules.js';
import { checkOptions, resolveRoot, type SessionOptions } from './options.js';
import { type PageInfo, pageInfo } from './page-info.js';
import { type PickOptions, pickForAgent } from './pick-element.js';
import { type CallOptions, Pipeline } from './pipeline/pipeline.js';
import type { ToolInfo } from './pipeline/tool-registry.js';
import { replaySessions } from './replay-session.js';
import { type SessionEvents, SessionServices } from './services.js';
import { toolHost } from './tool-contexts.js';
import { type ArgumentsOf, okOrThrow, type PageResult, TypedCalls } from './typed-calls.js';
import { forgetSeen } from './undelivered.js';
import { openUserPage } from './user-page.js';

/** A browser and a live preview for one agent, under a policy. */
export class BrowserSession extends TypedCalls implements AsyncDisposable {
  /** The rules in force. `policy.update` takes effect at once. */
  readonly policy: PolicyEngine;
  /** The answers that the person has asked to have remembered. */
  readonly permissions: Permissions;
  /** Switches groups of the host's tools on and off. */
  readonly modules: Modules;
  readonly #services: SessionServices;
  readonly #pipeline: Pipeline;
  readonly #sources: ToolSource[] = [];
  #closing: Promise<void> | undefined;

  private constructor(services: SessionServices, modules: Modules) {
    super();
    this.policy = services.policy;
    this.permissions = services.permissions;
    this.modules = modules;
    this.#services = services;
    this.#pipeline = new Pipeline(services);
  }

  /** Makes a session. A browser of its own starts on first need. Rejects on a bad option, naming it. */
  static async launch(options: SessionOptions = {}): Promise<BrowserSession> {
    checkOptions(options);
    const root = await resolveRoot(options.workspace?.root);
    const storage = withDeadlines(options.storage ?? fileStorage());
    const services: SessionServices = new SessionServices(options, {
      root,
      storage,
      isModuleEnabled: (name) => modules.isEnabled(name),
      openReplaySession: replaySessions(options),
    });
    const onChange = (): void => services.announceTools();
    const modules: Modules = await Modules.load({ storage, workspaceRoot: root, enabled: options.modules, onChange });
    const session = new BrowserSession(services, modules);
    try {
      await session.#attach(options.tools ?? []);
      await services.browserHost.prepare();
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  /** Runs a tool by name, as a model asks for it. It never rejects: the result's `status` says how it went. */
  call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult> {
    return this.#pipeline.call(String(name), args, options ?? {});
  }

  /** The tools that the policy offers now. */
  tools(): ToolInfo[] {
    return this.#services.registry.describeOffered();
  }

  /** Rules for the system prompt. */
  instructions(): string {
    const names = this.#services.registry.offered().flatMap(({ name, isBuiltIn }) => (isBuiltIn ? name : []));
    return instructions(names, this.#services.secrets.names());
  }

  /** The source of a `@playwright/test` file that repeats what the agent did on a page, even one that has closed. */
  exportTest(pageId: string, options?: { title?: string }): Promise<string>;
  /** The same as a call of `export_test`. */
  exportTest(args: ArgumentsOf<'exportTest'>, options?: CallOptions): Promise<PageResult<ExportedTest>>;
  async exportTest(
    given: string | object,
    options: CallOptions & { title?: string } = {},
  ): Promise<string | PageResult<ExportedTest>> {
    if (typeof given === 'string') return (await this.#services.recorder.export(given, options.title)).source;
    return okOrThrow<PageResult<ExportedTest>>(this.call('export_test', given, { ...options, isBuiltIn: true }));
  }

  /** The last `verify` as a page with pictures, and as Markdown. Nothing before the first. */
  async verifyReport(): Promise<VerifyReport | undefined> {
    const { verifying, redactor } = this.#services;
    const [{ lastRun }, { reportOf }] = await Promise.all([verifying.verifier, import('../verify/report.js')]);
    return lastRun && reportOf(lastRun, (text) => redactor.text(text));
  }

  /** What `verify` has found and no one has accepted or undone, with pictures. The `changes` event says when to ask again. */
  verifyChanges(): Promise<VerifyChange[]> {
    const { review, redactor } = this.#services;
    return review.changes((text) => redactor.text(text));
  }

  /** Makes one of those changes the baseline, for the person. Rejects if the app no longer differs in just that way. */
  acceptChange(id: string): Promise<void> {
    return acceptChange(this.#services, id);
  }

  /** Returns a function that removes the listener. A listener that throws is reported as an `error` event. */
  on<Name extends keyof SessionEvents>(name: Name, listener: (event: SessionEvents[Name]) => unknown): () => void {
    return this.#services.events.on(name, listener);
  }

  /** Removes a listener. */
  off<Name extends keyof SessionEvents>(name: Name, listener: (event: SessionEvents[Name]) => unknown): void {
    this.#services.events.off(name, listener);
  }

  /** Call it after compacting the model's context: the next result on each page holds the whole page. */
  forgetSnapshots(): void {
    for (const tab of this.#services.tabs.all()) forgetSeen(tab);
  }

  /** Call it when a result could not be given to the model: the next one then holds what it has missed. */
  noteUndelivered(tool: string, result: ToolResult): void {
    const { undelivered, tabs, registry } = this.#services;
    // Opening a page counts as reading, but the model needs its id.
    const didAct = registry.find(tool)?.effect !== 'read' || tool.startsWith('open_');
    undelivered.note(tool, result, tabs.find(result.pageId ?? ''), didAct);
  }

  /** The text of `list_browser_pages`, to put into the model's context on each turn. */
  describePages(): string {
    const { effect, reason } = this.policy.decide({ tool: listBrowserPages.name });
    return effect === 'deny' ? reason : this.#services.results.text(this.#listPages());
  }

  /** The dialog that has stopped one of the agent's pages. @internal */
  dialogOn(pageId: string): { type(): string } | undefined {
    const tab = this.#services.tabs.find(pageId);
    return tab?.isVisible ? tab.dialog : undefined;
  }

  /** The HTTP status of the document in one of the agent's pages. @internal */
  statusOf(pageId: string): number | undefined {
    const tab = this.#services.tabs.find(pageId);
    if (!tab?.isVisible || !tab.url.startsWith('http')) return undefined;
    // A download, or an answer with no content, ends in an error and leaves the document as it was.
    const { entries } = tab.logs.network.read();
    return entries.findLast(({ request }) => request.isMainDocument && !request.error)?.request.status;
  }

  /** The data of `list_browser_pages`, for an adapter that sends it with every result. @internal */
  agentPages(): PageList['pages'] {
    if (this.policy.decide({ tool: listBrowserPages.name }).effect === 'deny') return [];
    return this.#listPages().data?.pages ?? [];
  }

  /** Every tab, the person's too, for the host's own interface. */
  pages(): PageInfo[] {
    return this.#services.tabs.all().map((tab) => pageInfo(this.#services, tab));
  }

  /** The Playwright page, for the host's own trusted code. No tool's guard applies to it, but the domain rules do. */
  page(pageId: string): Page {
    return this.#tab(pageId).page;
  }

  /** The previews of the folder that tools work in, for a host's retry button or its own view. */
  get preview(): PreviewManager {
    return this.#services.previews.manager;
  }

  /** Opens a tab of the person's. The agent learns nothing of it but that it exists, until it is shared. */
  async openUserPage(url: string): Promise<{ pageId: string }> {
    return { pageId: (await openUserPage(this.#services, url)).id };
  }

  /** Lets the agent use one of the person's tabs, and the popups that it opens from now on. */
  async share(pageId: string): Promise<void> {
    await this.#services.tabs.share(this.#tab(pageId));
  }

  /** Makes a shared tab private again, ending any call on it. Throws for a tab that the agent opened. */
  unshare(pageId: string): void {
    this.#services.tabs.unshare(this.#tab(pageId));
  }

  /** Holds the agent's browser calls until `handBack`. Once it resolves, no more of the agent's input reaches a page. */
  takeOver(): Promise<void> {
    const { takeover, tabs, recorder } = this.#services;
    if (!takeover.isTakenOver)
      for (const tab of tabs.all()) recorder.noteGap(tab, 'what the user did after taking over');
    return takeover.takeOver();
  }

  /** Lets held calls go on. The next result tells the agent that the person had control. */
  handBack(): void {
    this.#services.takeover.handBack();
  }

  /** Whether the person has control. */
  get isTakenOver(): boolean {
    return this.#services.takeover.isTakenOver;
  }

  /** Streams a page's frames to the host's own panel, and takes the person's pointer and keys. */
  async liveView(pageId: string, options: LiveViewOptions): Promise<LiveView> {
    const tab = this.#tab(pageId);
    return openLiveView(tab, options, {
      onError: this.#services.reportError,
      onInput: (input) => this.#services.takeover.trackPersonsInput(input),
      whenReady: () => tab.feature(CurrentPick).started,
      closed: this.#services.closed,
    });
  }

  /**
   * Lets the person point at an element, in a window or a live view, and describes it as `inspect_element` would.
   * Resolves to nothing if they press Escape. Meanwhile the agent's calls on that page fail as `taken_over`.
   */
  async pickElement(pageId: string, options: PickOptions = {}): Promise<PageResult<ElementData> | undefined> {
    return pickForAgent(this.#services, this.#tab(pageId), options);
  }

  /** Clears the site data of the scope in use, in the browser and in storage. */
  clearStorage(): Promise<void> {
    return this.#services.browserHost.clearStorage();
  }

  /** Ends running calls, saves site data, and stops all that the session started. It always resolves. */
  close(): Promise<void> {
    this.#closing ??= this.#services.close(this.#sources);
    return this.#closing;
  }

  /** Closes the session at the end of an `await using` block. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #attach(tools: readonly (ToolDefinition | ToolSource)[]): Promise<void> {
    const isSource = (tool: ToolDefinition | ToolSource): tool is ToolSource => 'attach' in Object(tool);
    this.#services.provide(
      this,
      tools.filter((tool): tool is ToolDefinition => !isSource(tool)),
    );
    for (const source of tools.filter(isSource)) {
      this.#sources.push(source);
      await source.attach(toolHost(this.#services, source));
    }
  }

  #listPages(): BrowserOutput<PageList> {
    const { tabs, guard } = this.#services;
    return listPages(tabs, (url) => guard.decide({ tool: listBrowserPages.name, url }).effect !== 'deny');
  }

  #tab(pageId: string): Tab {
    const tab = this.#services.tabs.find(pageId);
    if (!tab) throw new Error(`No page ${JSON.stringify(pageId)} is open. session.pages() lists those that are.`);
    return tab;
  }
}
