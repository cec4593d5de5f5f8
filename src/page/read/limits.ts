import { head } from '../../common/text.js';

/** A table of 50,000 rows and five columns has a third of these elements, and a third of this text. */
const MAX_ELEMENTS = 1_000_000;
const MAX_CHARS = 10_000_000;
/** The HTML parser stops at 512, so only a script nests deeper. */
export const DEEPEST = 700;
/** The call stack has room for this many levels of the most elaborate kind, with a name computed at the last. */
export const DEEPEST_BY_RECURSION = 150;

/** Runs steps depth first with no recursion: those that a step adds run once it has returned, before its successors. */
export class DepthFirstScheduler {
  readonly #steps: (() => void)[] = [];
  #isRunning = false;

  run(steps: (() => void)[]): void {
    for (const step of steps.reverse()) this.#steps.push(step);
    if (this.#isRunning) return;
    this.#isRunning = true;
    for (let step = this.#steps.pop(); step; step = this.#steps.pop()) step();
    this.#isRunning = false;
  }
}

export interface Spending {
  elements: number;
  chars: number;
}

/** What one reading of one document may still take in. */
export class Budget {
  #elements = MAX_ELEMENTS;
  #chars = MAX_CHARS;

  /** Counts an element, and says whether to read it. */
  admitsElement(): boolean {
    return this.#chars >= 0 && --this.#elements >= 0;
  }

  /** As much of the text as there is room for. */
  admit(text: string): string {
    const room = this.#elements < 0 ? 0 : this.#chars;
    this.#chars -= text.length;
    return text.length <= room ? text : head(text, Math.max(room, 0));
  }

  get spent(): Spending {
    return { elements: MAX_ELEMENTS - this.#elements, chars: MAX_CHARS - this.#chars };
  }

  since(earlier: Spending): Spending {
    const { elements, chars } = this.spent;
    return { elements: elements - earlier.elements, chars: chars - earlier.chars };
  }

  /** Takes all of it, or returns false and takes none. */
  spend({ elements, chars }: Spending): boolean {
    if (elements > this.#elements || chars > this.#chars) return false;
    this.#elements -= elements;
    this.#chars -= chars;
    return true;
  }

  /** The line that marks the cut, if there was one. */
  get cut(): string | undefined {
    if (this.#elements >= 0 && this.#chars >= 0) return undefined;
    const limit = this.#elements < 0 ? `${MAX_ELEMENTS} elements` : `${MAX_CHARS} characters`;
    return `… cut at the limit of ${limit}; to see what follows, read a part of the page by its selector`;
  }
}
