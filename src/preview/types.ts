/** Why a project has no dev server. */
export type FallbackCode =
  | 'untrusted_workspace'
  | 'broken_package_json'
  | 'no_script'
  | 'command_denied'
  | 'package_manager_missing'
  | 'dependencies_missing'
  | 'port_in_use'
  | 'server_exited'
  | 'start_timeout'
  | 'server_unreachable';

/** Where a page can be seen, and what serves it. */
export interface Preview {
  /** The real path of the page or folder, relative to the root, with forward slashes. The root itself is `.`. */
  path: string;
  url: string;
  kind: 'static' | 'dev-server' | 'file';
  /** The framework that was recognised, such as `Vite`. */
  framework?: string;
  /** What started the dev server, such as `pnpm run dev`. */
  command?: string;
  /** Set in place of `command` when the dev server is the person's own, or one that the host named. It is never stopped. */
  runBy?: 'person' | 'host';
  /** The dev server has no URL for this file or subfolder, so `url` is its home page. */
  homeInstead?: boolean;
  /** For `file`: why no server runs, and what to do about it. */
  reason?: string;
  code?: FallbackCode;
  /** For `file`: the end of what the server printed, if it ran. The project's own words, so untrusted. */
  logTail?: string;
}

/** Files that a static or plain-file preview loaded were saved. Dev servers update their pages themselves. */
export interface PreviewChange {
  /** `swap-styles` when only style sheets were saved and the page can keep its state. */
  action: 'reload' | 'swap-styles';
  /** The saved files, relative to the root. None after a `restart`. */
  paths: string[];
  /** The URLs at which they were loaded. */
  urls: string[];
  /** Whether a view that shows this URL is out of date. */
  affects(pageUrl: string): boolean;
}

/** A step in a dev server's start, or a line that it printed meanwhile. */
export interface PreviewProgress {
  /** The project's folder, relative to the root. */
  project: string;
  line: string;
}

/** A running dev server printed an error, or ended by itself. */
export interface PreviewProblem {
  kind: 'compile-error' | 'crash';
  /** The server's origin. */
  origin: string;
  message: string;
  /** What the server printed: the project's own words, so untrusted. */
  logTail: string;
}

/** The events of a {@link PreviewManager}, by name. */
export interface PreviewEvents {
  /** An `open` or `restart` has its result, whoever called it. */
  open: Preview;
  change: PreviewChange;
  progress: PreviewProgress;
  problem: PreviewProblem;
}

/** What the preview asks of a policy. A `PolicyEngine` is one. */
export interface PreviewPolicy {
  /** A script is not run if `effect` is `deny` for any of its commands. */
  decide(request: { tool: string; command: string }): { effect: string; reason: string };
  /** Whether a path, relative to the root, must not be served. */
  isProtectedFile(path: string): boolean;
}

/** How dev servers are found and started. */
export interface PreviewOptions {
  /** How long a dev server may take to answer before the page opens as a plain file. Two minutes by default. */
  startTimeoutMs?: number;
  /** Laid over the host's environment for dev servers; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** Servers that the host runs itself, by project folder: `{ '.': 'http://localhost:3000' }`. Each must be on loopback. */
  servers?: Record<string, string>;
  /** Whether a session's next result after a save names the layout and contrast problems that came or went. True by default. */
  checkAfterSave?: boolean;
}

/** The options of a {@link PreviewManager}. */
export interface PreviewManagerOptions extends PreviewOptions {
  /** The workspace. Nothing outside it is served. */
  root: string;
  /** An untrusted workspace runs no script. True by default. */
  trusted?: boolean;
  /** Denied commands and protected files. Without one, the usual files are protected and no command is denied. */
  policy?: PreviewPolicy;
  /** @internal The person's own copy of the workspace, when `root` is a task's worktree. */
  workingCopy?: string;
}

/** The options of one `open` or `restart`. */
export interface PreviewOpenOptions {
  /** Where to go within the project, such as `/orders/7?tab=items`. Its home page, or the file itself, by default. */
  route?: string;
  /** Ends the wait. A dev server that is starting carries on, for the next call. */
  signal?: AbortSignal;
}
