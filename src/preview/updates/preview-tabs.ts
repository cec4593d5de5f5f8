import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { TabFeature } from '../../browser/tab/feature.js';
import type { Tab } from '../../browser/tab/tab.js';
import type { Tabs } from '../../browser/tab/tabs.js';
import { Disposables } from '../../common/disposables.js';
import { ignore } from '../../common/waiting.js';
import { SaveChecks } from '../../inspect/checks/save-checks.js';
import type { PolicyEngine } from '../../policy/index.js';
import type { WatchedServer } from '../dev/dev-servers.js';
import type { ServerOutput } from '../dev/output-buffer.js';
import { type OpenedPreview, PreviewManager } from '../preview-manager.js';
import type { Preview, PreviewChange, PreviewOpenOptions, PreviewOptions, PreviewProblem } from '../types.js';
import { errorsOfDocument, isThrown } from './page-errors.js';
import { PreviewTab } from './preview-tab.js';
import { describeOtherCopy, describeWorktree } from './worktree-notes.js';

export interface PreviewTabsOptions {
  /** The workspace, or in `builder` mode the task's worktree. */
  root(): string;
  /** A getter, since the tabs are made after the previews. */
  tabs(): Tabs;
  trusted: boolean;
  policy: PolicyEngine;
  options: PreviewOptions;
  redact(text: string): string;
}

/** What the previews need from the tool call that opens one. */
export interface PreviewCall {
  root: string;
  signal: AbortSignal;
  progress(line: string): void;
  /** Throws if the policy denies this URL. */
  requireAllowed(url: string): void;
  permitCommand(command: string): Promise<void>;
  /** Resolves when the agent has the browser. */
  control(): Promise<void>;
}

/** A preview, and the agent's tab for it. */
export interface TabbedPreview {
  preview: Preview;
  previewTab: PreviewTab;
  /** In `builder` mode: which copy of the workspace it shows, and what that copy lacks. */
  describeCopy(hasFailed: boolean): string[];
}

const MAX_EARLY_PROBLEMS = 3;

/** A session's previews, and the tabs that show them. */
export class PreviewTabs {
  readonly #setup: PreviewTabsOptions;
  readonly #workingCopy: string;
  /** By root. */
  readonly #managers = new Map<string, PreviewManager>();
  /** By the project's folder, or a static page's file, and then any identity. */
  readonly #tabsBySubject = new Map<string, Promise<Tab>>();
  readonly #previewTabs = new WeakMap<Tab, PreviewTab>();
  readonly #staleOrigins = new Set<string>();
  readonly #notices = new Set<string>();
  readonly #closing: Promise<void>[] = [];
  #subscriptions: Disposables | undefined;

  constructor(setup: PreviewTabsOptions) {
    this.#setup = setup;
    this.#workingCopy = setup.root();
    // Made now, so that bad options fail the launch.
    this.#managerAt(this.#workingCopy);
  }

  get manager(): PreviewManager {
    return this.#managerAt(this.#setup.root());
  }

  serves(url: string): boolean {
    return this.#rootOf(url) !== undefined;
  }

  /** The output of the dev server that a URL is on, even if it has crashed. Nothing if we did not start one there. */
  serverOutput(url: string): ServerOutput | undefined {
    return this.#find(({ devServers }) => devServers.outputAt(url));
  }

  /** The real path of the folder that a preview's server serves: a project's, or for a static page the workspace's. */
  folderOf(url: string): string | undefined {
    return this.#find((manager) => manager.staticServerAt(url)?.root ?? manager.devServers.at(url)?.folder);
  }

  /** The real path of the file that a static preview sent for a URL. `/app.js` may be `site/app.js`. */
  staticFileAt(url: string): string | undefined {
    return this.#find((manager) => manager.staticServerAt(url)?.fileAt(url));
  }

  /** Starts what the project or page needs, and finds or makes its tab. The caller takes the tab there. */
  async open(path: string, options: PreviewOpenOptions, call: PreviewCall, identity?: string): Promise<TabbedPreview> {
    const { root, signal } = call;
    const manager = this.#managerAt(root);
    const early: PreviewProblem[] = [];
    const subscriptions = new Disposables();
    subscriptions.add(manager.on('progress', ({ line }) => call.progress(line)));
    subscriptions.add(manager.on('problem', (problem) => early.push(problem)));
    try {
      const opened = await manager.prepare(path, { ...options, signal, permit: call.permitCommand });
      const { preview } = opened;
      call.requireAllowed(preview.url);
      await call.control();
      const previewTab = this.#previewTab(await this.#tabFor(opened, root, signal, identity));
      const unreported = early.filter(({ origin }) => isAt(preview.url, origin) && !isAt(previewTab.tab.url, origin));
      for (const problem of unreported.slice(-MAX_EARLY_PROBLEMS)) previewTab.problems.note(problem);
      return { preview, previewTab, describeCopy: (hasFailed) => this.#describeCopy(opened, root, hasFailed) };
    } finally {
      subscriptions.dispose();
    }
  }

  /** Brings a tab up to date with every save made so far, and puts its server's errors among its events. */
  async refresh(tab: Tab, { signal }: Pick<PreviewCall, 'signal'>): Promise<void> {
    if (!this.#previewTabs.has(tab) && !this.serves(tab.url)) return;
    this.#noteOtherCopy(tab);
    await Promise.all([...this.#managers.values()].map((manager) => manager.sync()));
    const previewTab = this.#previewTab(tab);
    previewTab.saves.noteVisit();
    const isShown = await previewTab.saves.catchUp(signal);
    if (isShown) tab.snapshots.noteSave();
    await this.#reportProblems(tab, signal);
    // The layout of an error page is not the app's, so it is not checked.
    if (!isShown || (previewTab.documentStatus ?? 0) >= 400) return;
    await this.#saveChecks(tab)?.afterSave(signal, errorsOfDocument(tab).some(isThrown));
  }

  /** Keeps a tab current for each call, and notes how the call left it, to tell later what a save has changed. */
  featureFor(tab: Tab): TabFeature {
    return {
      beforeCall: (call) => this.refresh(tab, call),
      afterSettling: async (_operation, call, error) => {
        // The call has answered a dialog, or brought the tab to a server, with saves still to be shown.
        if (!error && this.#previewTabs.get(tab)?.saves.needsCatchUp) await this.refresh(tab, call);
        else await this.#reportProblems(tab, call.signal);
        return false;
      },
      afterCall: async (didAct) => {
        const isErrorPage = (this.#previewTabs.get(tab)?.documentStatus ?? 0) >= 500;
        if (this.serves(tab.url) && !isErrorPage) await this.#saveChecks(tab)?.afterCall(didAct);
      },
    };
  }

  /** What the agent's next result must say, whichever tool or page it is about. Each is given once. */
  takeNotices(): string[] {
    const notices = [...this.#notices];
    this.#notices.clear();
    return notices;
  }

  /** Ends the previews of folders that no longer exist, such as a discarded worktree. */
  closeRemoved(): void {
    for (const [root, manager] of this.#managers) {
      if (existsSync(root)) continue;
      this.#managers.delete(root);
      this.#closing.push(manager.close().catch(ignore));
    }
  }

  async close(): Promise<void> {
    this.#subscriptions?.dispose();
    await Promise.all([...this.#closing, ...[...this.#managers.values()].map((manager) => manager.close())]);
  }

  #managerAt(root: string): PreviewManager {
    const known = this.#managers.get(root);
    if (known) return known;
    const { options, trusted, policy } = this.#setup;
    // A server that the host named serves the working copy, and would show none of a task's edits.
    const ofWorktree = root !== this.#workingCopy && { workingCopy: this.#workingCopy, servers: {} };
    const manager = new PreviewManager({
      ...options,
      ...ofWorktree,
      root,
      trusted,
      policy,
      watchesSaves: true,
      redact: this.#setup.redact,
    });
    this.#managers.set(root, manager);
    manager.on('open', () => this.#subscribe());
    manager.on('change', (change) => this.#onChange(change));
    manager.on('problem', (problem) => this.#onProblem(problem));
    manager.sessionEvents.on('openedByHost', async ({ subject, preview }) => {
      const tab = await this.#tabsBySubject.get(subject);
      if (tab) this.#previewTab(tab).follow(preview);
    });
    manager.sessionEvents.on('saved', ({ watched, saves }) => {
      const tabs = this.#setup.tabs().all();
      for (const tab of tabs)
        if (this.#serverAt(tab.url) === watched) this.#previewTab(tab).saves.addSaves(watched, saves);
    });
    manager.sessionEvents.on('notice', ({ origin, text }) => {
      for (const tab of this.#tabsAt(origin)) tab.report({ kind: 'preview', text });
    });
    return manager;
  }

  /** Chained, so that calls that race get one tab. */
  #tabFor({ subject, preview }: OpenedPreview, root: string, signal: AbortSignal, identity?: string): Promise<Tab> {
    const keyOf = (path: string): string => (identity ? `${path}\0${identity}` : path);
    // A static page that has since become part of a project hands its tab on.
    const key = keyOf(this.#tabsBySubject.has(keyOf(subject)) ? subject : join(root, preview.path));
    const known = this.#tabsBySubject.get(key)?.catch(ignore) ?? Promise.resolve(undefined);
    const finding = known.then((tab) =>
      tab && tab.state !== 'closed' ? tab : this.#setup.tabs().open('agent', signal, identity),
    );
    this.#tabsBySubject.delete(key);
    this.#tabsBySubject.set(keyOf(subject), finding);
    return finding;
  }

  #subscribe(): void {
    if (this.#subscriptions) return;
    this.#subscriptions = new Disposables();
    this.#subscriptions.add(this.#setup.tabs().on('change', () => this.#followTabs()));
    this.#subscriptions.add(this.#setup.policy.onChange(() => this.#followTabs()));
  }

  /** Any tab may come to a preview's server, by a link or by the person's hand. */
  #followTabs(): void {
    for (const tab of this.#setup.tabs().all()) {
      const { url } = tab;
      const root = this.#rootOf(url);
      if (root === undefined) {
        this.#previewTabs.get(tab)?.saves.noteVisit();
        continue;
      }
      const previewTab = this.#previewTab(tab);
      previewTab.saves.noteVisit();
      this.#managers.get(root)?.staticServerAt(url)?.noteVisit(url, previewTab.lastVisit?.url);
      previewTab.lastVisit = { url, root };
      const isBuilder = this.#setup.policy.config.mode === 'builder';
      if (isBuilder && this.#serverAt(url)?.server.folder === this.#workingCopy)
        previewTab.ignoreWorktrees(this.#workingCopy);
    }
  }

  #describeCopy({ subject, preview }: OpenedPreview, root: string, hasFailed: boolean): string[] {
    const workingCopy = this.#workingCopy;
    if (root === workingCopy) {
      return this.#setup.policy.config.mode === 'builder' ? ["It shows the user's working copy."] : [];
    }
    const lacks = preview.kind === 'dev-server' ? describeWorktree({ root, workingCopy }, subject, hasFailed) : [];
    return ["It shows the task's worktree.", ...lacks];
  }

  #noteOtherCopy(tab: Tab): void {
    const [visit, root] = [this.#previewTabs.get(tab)?.lastVisit, this.#setup.root()];
    if (!visit || visit.root === root || !isAt(tab.url, new URL(visit.url).origin)) return;
    this.#notices.add(describeOtherCopy({ root, workingCopy: this.#workingCopy }, tab.id, visit.root));
  }

  #onChange(change: PreviewChange): void {
    for (const tab of this.#setup.tabs().all())
      if (change.affects(tab.url)) this.#previewTab(tab).saves.addChange(change);
  }

  #onProblem(problem: PreviewProblem): void {
    for (const tab of this.#tabsAt(problem.origin)) {
      this.#previewTab(tab).problems.note(problem);
      if (problem.kind !== 'crash') continue;
      const what = problem.logTail === '' ? 'stopped' : 'crashed';
      this.#notices.add(`The dev server of page ${tab.id} has ${what}. open_local_preview starts it again.`);
    }
  }

  #tabsAt(origin: string): Tab[] {
    return this.#setup
      .tabs()
      .all()
      .filter((tab) => tab.isVisible && (isAt(tab.url, origin) || this.#serverAt(tab.url)?.server.origin === origin));
  }

  async #reportProblems(tab: Tab, signal: AbortSignal): Promise<void> {
    const server = this.#serverAt(tab.url)?.server;
    if (server) await this.#previewTab(tab).problems.report(server, signal);
  }

  #previewTab(tab: Tab): PreviewTab {
    const known = this.#previewTabs.get(tab);
    if (known) return known;
    const serverAt = (url: string): WatchedServer | undefined => this.#serverAt(url);
    const previewTab = new PreviewTab(tab, { tabs: this.#setup.tabs(), serverAt, staleOrigins: this.#staleOrigins });
    this.#previewTabs.set(tab, previewTab);
    return previewTab;
  }

  #saveChecks(tab: Tab): SaveChecks | undefined {
    return this.#setup.options.checkAfterSave === false ? undefined : tab.feature(SaveChecks);
  }

  #rootOf(url: string): string | undefined {
    return [...this.#managers].find(([, manager]) => manager.serves(url))?.[0];
  }

  #serverAt(url: string): WatchedServer | undefined {
    return this.#find(({ devServers }) => devServers.watchedAt(url));
  }

  #find<Found>(ask: (manager: PreviewManager) => Found | undefined): Found | undefined {
    return [...this.#managers.values()].map(ask).find((found) => found !== undefined);
  }
}

function isAt(url: string, origin: string): boolean {
  return url.startsWith(`${origin}/`);
}
