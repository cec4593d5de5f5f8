import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Tab } from '../../browser/tab/tab.js';
import type { Tabs } from '../../browser/tab/tabs.js';
import { ignore } from '../../common/waiting.js';
import type { PolicyEngine } from '../../policy/index.js';
import type { DevServer } from '../dev/dev-server.js';
import type { ServerOutput } from '../dev/output-buffer.js';
import { PreviewManager } from '../preview-manager.js';
import type { Preview, PreviewChange, PreviewOptions, PreviewProblem } from '../types.js';
import { LiveTab } from './live-tab.js';

export interface PreviewsOptions {
  /** The workspace, or in `builder` mode the task's worktree. */
  root(): string;
  /** A getter, since the tabs are made after the previews. */
  tabs(): Tabs;
  trusted: boolean;
  policy: PolicyEngine;
  options: PreviewOptions;
}

/** What the previews need from the tool call that opens one. */
export interface PreviewCall {
  root: string;
  signal: AbortSignal;
  progress(line: string): void;
  /** Throws if the policy denies this URL. */
  requireAllowed(url: string): void;
  /** Resolves when the agent has the browser. */
  control(): Promise<void>;
}

/** A previewed file, and the agent's tab for it. */
export interface Showing {
  preview: Preview;
  live: LiveTab;
}

const MAX_EARLY_PROBLEMS = 3;

/** A session's previews, and the tabs that show them. */
export class Previews {
  readonly #setup: PreviewsOptions;
  /** By root. */
  readonly #managers = new Map<string, PreviewManager>();
  /** By the page's file. */
  readonly #tabsByFile = new Map<string, Promise<Tab>>();
  readonly #live = new WeakMap<Tab, LiveTab>();
  readonly #notices = new Set<string>();
  readonly #closing: Promise<void>[] = [];
  #unfollow: (() => void) | undefined;

  constructor(setup: PreviewsOptions) {
    this.#setup = setup;
    // Made now, so that bad options fail the launch.
    this.#managerAt(setup.root());
  }

  get manager(): PreviewManager {
    return this.#managerAt(this.#setup.root());
  }

  serves(url: string): boolean {
    return [...this.#managers.values()].some((manager) => manager.serves(url));
  }

  /** The output of the dev server that a URL is on, even if it has crashed. Nothing if we did not start one there. */
  serverOutput(url: string): ServerOutput | undefined {
    return [...this.#managers.values()].map((manager) => manager.serverOutput(url)).find(Boolean);
  }

  /** The real path of the folder that a preview's server serves: a project's, or for a static page the workspace's. */
  folderOf(url: string): string | undefined {
    return [...this.#managers.values()].map((manager) => manager.folderOf(url)).find(Boolean);
  }

  /** Starts what the file needs, and finds or makes its tab. The caller takes the tab there. */
  async open(path: string, context: PreviewCall): Promise<Showing> {
    const manager = this.#managerAt(context.root);
    const early: PreviewProblem[] = [];
    const subscriptions = [
      manager.on('progress', ({ line }) => context.progress(line)),
      manager.on('problem', (problem) => early.push(problem)),
    ];
    try {
      const preview = await manager.open(path, { signal: context.signal });
      context.requireAllowed(preview.url);
      await context.control();
      const file = join(context.root, preview.path);
      const known = this.#tabsByFile.get(file)?.catch(ignore) ?? Promise.resolve(undefined);
      // Chained, so that calls that race get one tab.
      const finding = known.then((tab) =>
        tab && tab.state !== 'closed' ? tab : this.#setup.tabs().open('agent', context.signal),
      );
      this.#tabsByFile.set(file, finding);
      const tab = await finding;
      const unheard = early.filter(({ origin }) => isAt(preview.url, origin) && !isAt(tab.url, origin));
      for (const problem of unheard.slice(-MAX_EARLY_PROBLEMS)) this.#liveTab(tab).noteProblem(problem);
      return { preview, live: this.#liveTab(tab) };
    } finally {
      for (const unsubscribe of subscriptions) unsubscribe();
    }
  }

  /** Brings a tab up to date with every save made so far, and puts its server's errors among its events. */
  async refresh(tab: Tab, { signal }: Pick<PreviewCall, 'signal'>): Promise<void> {
    if (!this.#live.has(tab) && !this.serves(tab.url)) return;
    this.#flush();
    await this.#liveTab(tab).catchUp(signal);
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
    this.#unfollow?.();
    await Promise.all([...this.#closing, ...[...this.#managers.values()].map((manager) => manager.close())]);
  }

  #managerAt(root: string): PreviewManager {
    const known = this.#managers.get(root);
    if (known) return known;
    const { options, trusted, policy } = this.#setup;
    const manager = new PreviewManager({ ...options, root, trusted, policy });
    this.#managers.set(root, manager);
    manager.on('open', (preview) => this.#onOpen(join(root, preview.path), preview));
    manager.on('change', (change) => this.#onChange(change));
    manager.on('problem', (problem) => this.#onProblem(problem));
    return manager;
  }

  #flush(): void {
    for (const manager of this.#managers.values()) manager.flush();
  }

  /** After a host's own `restart`, the file's tab moves to the new server. */
  async #onOpen(file: string, preview: Preview): Promise<void> {
    this.#unfollow ??= this.#setup.tabs().on('change', () => this.#followTabs());
    const tab = await this.#tabsByFile.get(file);
    if (tab) this.#liveTab(tab).follow(preview);
  }

  /** Any tab may come to a preview's server, by a link or by the person's hand. */
  #followTabs(): void {
    for (const tab of this.#setup.tabs().all()) if (this.serves(tab.url)) this.#liveTab(tab).listen();
  }

  #onChange(change: PreviewChange): void {
    for (const tab of this.#setup.tabs().all()) if (change.affects(tab.url)) this.#liveTab(tab).apply(change);
  }

  #onProblem(problem: PreviewProblem): void {
    for (const tab of this.#setup.tabs().all()) {
      if (!tab.isVisible || !isAt(tab.url, problem.origin)) continue;
      this.#liveTab(tab).noteProblem(problem);
      if (problem.kind !== 'crash') continue;
      this.#notices.add(`The dev server of page ${tab.id} has crashed. open_local_preview starts it again.`);
    }
  }

  #liveTab(tab: Tab): LiveTab {
    const live = this.#live.get(tab) ?? new LiveTab(tab, this.#setup.tabs(), (url) => this.#devServerAt(url));
    this.#live.set(tab, live);
    return live;
  }

  #devServerAt(url: string): DevServer | undefined {
    return [...this.#managers.values()].map((manager) => manager.devServerAt(url)).find(Boolean);
  }
}

function isAt(url: string, origin: string): boolean {
  return url.startsWith(`${origin}/`);
}
