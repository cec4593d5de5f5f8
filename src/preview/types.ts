/** Why a project has no dev server. */
export type FallbackCode =
  | 'untrusted_workspace'
  | 'broken_package_json'
  | 'broken_launch_file'
  | 'no_script'
  | 'command_denied'
  | 'package_manager_missing'
  | 'program_missing'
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
  /** What started the dev server, such as `pnpm run dev`. Several commands are joined by ` & `. */
  command?: string;
  /** Set in place of `command` when the dev server is the person's own, or one that the host named. It is never stopped. */
  runBy?: 'person' | 'host';
  /** Where the project's other processes answer, such as its API. */
  otherUrls?: string[];
  /** What was left out: a process that did not start, or a launch file that could not be used. */
  notes?: string[];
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
  /** The host's variables that dev servers get although they look like credentials. The others are held back. */
  passEnv?: readonly string[];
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
  /** @internal Whether the sources of dev servers are watched, which only a session has use for. */
  watchesSaves?: boolean;
  /** @internal Takes secrets out of what a server prints. */
  redact?(text: string): string;
  /** @internal The person's own copy of the workspace, when `root` is a task's worktree. */
  workingCopy?: string;
}

/** The options of one `open` or `restart`. */
export interface PreviewOpenOptions {
  /** Where to go within the project, such as `/orders/7?tab=items`. Its home page, or the file itself, by default. */
  route?: string;
  /** Starts the server by this shell command, in the folder. It holds for later calls on that folder too. */
  command?: string;
  /** A server on loopback that already serves the folder or, with `command`, where that will answer. It holds likewise. */
  url?: string;
  /** Ends the wait. A dev server that is starting carries on, for the next call. */
  signal?: AbortSignal;
}
