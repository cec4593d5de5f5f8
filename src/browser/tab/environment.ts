import type { Decision } from '../../policy/index.js';
import type { PageRedactor } from '../../redaction/redactor.js';

/** Bounds on time and size. Past one comes a clear failure or a marked cut. */
export interface Limits {
  /** The longest result, in characters. 60,000 by default; may be `Infinity`. */
  resultChars: number;
  /** The longest result in tokens, by an estimate that errs high in any script. None by default. */
  resultTokens?: number;
  /** How long a page may take to answer one step of a call. 5,000 by default. */
  actionTimeoutMs: number;
  /** How long to wait for an action's effects before reporting what is there. 3,000 by default. */
  settleMs: number;
  /** How long a server may take to start sending a document. Three times `actionTimeoutMs` by default. */
  navigationTimeoutMs: number;
  /** The most pages that the agent may have open. 50 by default. */
  openPages: number;
  /** The largest download. 1 GiB by default. */
  downloadBytes: number;
  /** The most text in one call's arguments. 5,000,000 by default. */
  argumentChars: number;
}

/** Where the sources of local pages are. */
export interface SourceAccess {
  /** The real path of the folder that tools work in. */
  root(): string;
  /** The folder that a preview at this URL serves. */
  folderOf(url: string): string | undefined;
  /** The file that a static preview sent for this URL. */
  fileAt(url: string): string | undefined;
  isProtected(relativePath: string): boolean;
}

/** What tabs need from the session around them. */
export interface TabEnvironment {
  limits: Limits;
  /** Rejects if nothing may be saved there. A private tab's folder is out of the agent's reach. */
  downloadsDir(isPrivate: boolean): Promise<string>;
  /** Tells the host where a file from a private tab went, or why it did not. */
  onPrivateDownload(outcome: { text: string; path?: string }): void;
  /** Whether password and card fields are closed to the agent. */
  protectsFields(): boolean;
  /** Whether the agent may see what a document at this URL holds. */
  mayShow(url: string): boolean;
  /** Whether the URL is a preview's, or on loopback. */
  isLocal(url: string): boolean;
  /** Whether the agent may see the bodies, headers and log lines of a page at this URL. */
  mayInspect(url: string): boolean;
  /** Whether a page at this URL may be given mocks, be taken offline, or have its clock set. */
  maySetConditions(url: string): boolean;
  sources: SourceAccess;
  decideHost(url: string): Decision;
  /** Why the filtering proxy could not reach a URL. The browser reports all such failures alike. */
  failureFor(url: string): string | undefined;
  /** When a navigation last waited for site data to be restored. That time is not the server's. */
  lastHeldAt(): number;
  redactor: PageRedactor;
}
