import { LRUCache } from 'lru-cache';

const TOLD = { max: 500, maxSize: 200_000, sizeCalculation: (_: unknown, text: string): number => text.length + 1 };

/** Where a problem last came up. */
export interface Occurrence {
  pageUrl: string;
  document: number;
}

/** The problems that a tab's results have told. One that a load of the same page goes without is forgotten. */
export class ToldProblems {
  readonly #told = new LRUCache<string, Occurrence>(TOLD);

  has(text: string): boolean {
    return this.#told.has(text);
  }

  note(text: string, { pageUrl, document }: Occurrence): void {
    this.#told.set(text, { pageUrl, document });
  }

  /** Call it once the problems of this document have been noted. */
  forgetAbsent({ pageUrl, document }: Occurrence): void {
    for (const [text, last] of [...this.#told])
      if (last.pageUrl === pageUrl && last.document < document) this.#told.delete(text);
  }

  clear(): void {
    this.#told.clear();
  }
}
