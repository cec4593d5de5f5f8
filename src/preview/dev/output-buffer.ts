/** The latest lines that a dev server printed, oldest first, and how many earlier ones were dropped. */
export interface ServerOutput {
  /** `process` is given where the server has several. */
  lines: { text: string; process?: string | undefined }[];
  dropped: number;
}

/** For each process, so that a talkative one does not push out another's. */
const MAX_LINES = 1_000;

/** A project's dev server output. It lasts across restarts, since the reason for one is in it. */
export class OutputBuffer {
  readonly #lines: ServerOutput['lines'] = [];
  readonly #counts = new Map<string | undefined, number>();
  #dropped = 0;

  add(text: string, process: string | undefined): void {
    this.#lines.push({ text, process });
    const count = this.#counts.get(process) ?? 0;
    if (count < MAX_LINES) return void this.#counts.set(process, count + 1);
    const oldest = this.#lines.findIndex((line) => line.process === process);
    this.#lines.splice(oldest, 1);
    this.#dropped++;
  }

  read(): ServerOutput {
    return { lines: [...this.#lines], dropped: this.#dropped };
  }
}
