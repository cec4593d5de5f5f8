/** The latest lines that a dev server printed, oldest first, and how many earlier ones were dropped. */
export interface ServerOutput {
  lines: string[];
  dropped: number;
}

const MAX_LINES = 1_000;

/** A project's dev server output. It lasts across restarts, since the reason for one is in it. */
export class OutputBuffer {
  readonly #lines: string[] = [];
  #dropped = 0;

  add(line: string): void {
    if (this.#lines.push(line) <= MAX_LINES) return;
    this.#lines.shift();
    this.#dropped++;
  }

  read(): ServerOutput {
    return { lines: [...this.#lines], dropped: this.#dropped };
  }
}
