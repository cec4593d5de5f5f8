import type { Preview } from '../types.js';

export const ERROR_REPORTED = 'The dev server reported an error.';

/** A project's dev server, whether we started it or someone else did. */
export interface DevServer {
  /** The project's real path. */
  readonly folder: string;
  /** Nothing for a server that we do not know, which may never tell a page of a save. */
  readonly framework: string | undefined;
  /** How a preview describes it. */
  readonly source: Pick<Preview, 'command' | 'runBy'>;
  /** Its home page. Rejects with a `StartFailure`, or an `AbortError` if it was stopped first. */
  readonly ready: Promise<URL>;
  /** Where it answers, or did until it ended. */
  readonly origin: string | undefined;
  readonly hasEnded: boolean;
  /** When it said that a build had begun, unless it has since said that it was over. */
  readonly compilingSince?: number | undefined;
  /** Reports at once any problem that it knows of. */
  check(): void;
  /** Ends a server that we started, and lets go of one that we did not. */
  stop(): Promise<void>;
}
