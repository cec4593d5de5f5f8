/** What tells one piece of work from another. */
export interface Signature {
  /** The same each time that a loop comes round. */
  exact: string;
  /** Also the same for work that differs only by a number, as pages of a list and polls with a counter do. */
  family: string;
}

type Threshold = { times: number; ms: number };
type Rounds = Map<string, { first: number; times: number }>;

/** Work that keeps coming back is a loop once it has come this often over this long. */
const LOOP = { load: { times: 2, ms: 250 }, action: { times: 3, ms: 1200 } };
const FAMILY_TIMES = 6;
const NUMBERED_WORD = /[\w.-]*\d[\w.-]*/g;

const now = performance.now.bind(performance);

export function numberless(text: string): string {
  return text.replace(NUMBERED_WORD, '0');
}

/** Tells the steps of one piece of work from the rounds of a loop. It lasts for one watch. */
export class LoopDetector {
  /** When the page last asked its server for something of a new kind. */
  progressAt = 0;
  readonly #loop: Threshold;
  readonly #families = new Set<string>();
  readonly #requestKinds = new Set<string>();
  readonly #requests: Rounds = new Map();
  readonly #others: Rounds = new Map();

  constructor(phase: 'load' | 'action') {
    this.#loop = LOOP[phase];
  }

  hasSeen({ family }: Signature): boolean {
    return this.#families.has(family);
  }

  /**
   * Counts work that is not a request, and says whether it is a loop's. An app that is starting schedules much through
   * one helper, so only work that schedules itself is given up on as quickly as a load's requests are.
   */
  repeats({ exact, family }: Signature, parent: { signature: Signature; startedAt: number } | undefined): boolean {
    this.#families.add(family);
    if (parent?.signature.exact !== exact) return this.#count(this.#others, exact, LOOP.action);
    // A request between two ticks of a clock has cleared the first one's count.
    if (!this.#others.has(exact)) this.#others.set(exact, { first: parent.startedAt, times: 1 });
    return this.#count(this.#others, exact, this.#loop);
  }

  /** The same for a request. Those that are sent side by side are one round. */
  repeatsRequest({ exact, family }: Signature, isBesideAnother: boolean): boolean {
    this.#families.add(family);
    const kind = numberless(family);
    if (!this.#requestKinds.has(kind)) {
      this.#requestKinds.add(kind);
      this.progressAt = now();
      // The pauses between different requests are no loop, though one `sleep` makes them all.
      this.#others.clear();
    }
    const isFamilyLoop =
      !isBesideAnother && this.#count(this.#requests, `~${family}`, { ...this.#loop, times: FAMILY_TIMES });
    return this.#count(this.#requests, exact, this.#loop) || isFamilyLoop;
  }

  /** Input starts its work afresh, however like the last it is. */
  forget({ exact, family }: Signature): void {
    this.#others.delete(exact);
    this.#requests.delete(exact);
    this.#requests.delete(`~${family}`);
  }

  #count(rounds: Rounds, key: string, { times, ms }: Threshold): boolean {
    const seen = rounds.get(key) ?? { first: now(), times: 0 };
    rounds.set(key, seen);
    return ++seen.times >= times && now() - seen.first >= ms;
  }
}
