/** Data that is written over and over is saved at doubling intervals, up to this one. */
export const MAX_BACKOFF_MS = 10_000;
const MIN_BACKOFF_MS = 1_000;
/** The rest after a save is at least this multiple of the time that it took, up to a ceiling. */
const REST_FACTOR = 20;
const MAX_REST_MS = 60_000;

/** What waits to be saved of one database, of the files or of localStorage, and when its turn comes. */
export class PendingSave {
  /** The parts that may have changed. */
  readonly dirty = new Set<string>();
  /** Writes may have gone unheard, so every store must be compared. */
  hasMissedWrites = false;
  /** A save is queued or under way. */
  isSaving = false;
  isTooLarge = false;
  /** It has had its turn in the last save, and what the page writes after that is too late. */
  isFinal = false;
  #lastParts: readonly string[] = [];
  #savedAt = Number.NEGATIVE_INFINITY;
  #backoffMs = 0;
  #restMs = 0;

  isDue(isLast: boolean): boolean {
    if (this.dirty.size === 0 || this.isSaving || this.isFinal) return false;
    if (isLast) return !this.isTooLarge;
    // A write to another store may be a login, so it does not wait for the back-off.
    const isRepeat = [...this.dirty].every((part) => this.#lastParts.includes(part));
    return performance.now() - this.#savedAt >= Math.max(this.#restMs, isRepeat ? this.#backoffMs : 0);
  }

  /** Call when a save of these parts, begun at `startedAt`, has ended in any way. */
  rest(parts: readonly string[], startedAt: number): void {
    const isRepeat = startedAt - this.#savedAt < 2 * MAX_BACKOFF_MS;
    this.#backoffMs = isRepeat ? Math.min(Math.max(this.#backoffMs * 2, MIN_BACKOFF_MS), MAX_BACKOFF_MS) : 0;
    this.#savedAt = performance.now();
    this.#lastParts = parts;
    this.#restMs = 0;
  }

  /** As `rest`, after a save that went through much data. */
  restLonger(parts: readonly string[], startedAt: number): void {
    this.rest(parts, startedAt);
    this.#restMs = Math.min((performance.now() - startedAt) * REST_FACTOR, MAX_REST_MS);
  }
}
