import type { Preview } from '../types.js';
import type { Project } from './project.js';

export const ERROR_REPORTED = 'The dev server reported an error.';

/** A project's dev server, whether we started it or someone else did. */
export interface DevServer {
  readonly project: Project;
  /** The real path of the folder whose files it serves. In a monorepo, that is known once it is ready. */
  readonly folder: string;
  /** Nothing for a server that we do not know, which may never tell a page of a save. */
  readonly framework: string | undefined;
  /** How a preview describes it. */
  readonly source: Pick<Preview, 'command' | 'runBy' | 'otherUrls' | 'notes'>;
  /** Its home page. Rejects with a `StartFailure`, or an `AbortError` if it was stopped first. */
  readonly ready: Promise<URL>;
  /** Where it answers, or did until it ended. */
  readonly origin: string | undefined;
  /** The home page of each of its ports. The one that is opened comes first. */
  readonly urls: URL[];
  readonly hasEnded: boolean;
  /** Whether a URL is on one of its ports, or was until it ended. */
  has(url: string): boolean;
  /** Whether all of it still answers. */
  isUsable(): Promise<boolean>;
  /** When it said that a build had begun, unless it has since said that it was over. */
  readonly compilingSince?: number | undefined;
  /** Reports at once any problem that it knows of. */
  check(): void;
  /** Ends a server that we started, and lets go of one that we did not. */
  stop(): Promise<void>;
}
