import { LRUCache } from 'lru-cache';

const BUFFER = { max: 1000, maxSize: 1_000_000 };

/** How severe a console message is. An uncaught exception is an `error`. */
export type ConsoleLevel = 'debug' | 'log' | 'info' | 'warning' | 'error';

export interface ConsoleMessage {
  level: ConsoleLevel;
  isException: boolean;
  /** As DevTools shows it. An error's own stack is part of it. */
  text: string;
  /** Where it was logged, as the lines of a V8 stack. */
  callStack: string;
  /** The origin or URL of the document or worker that logged it. */
  frameUrl: string;
  /** By `Date.now()`. */
  at: number;
}

export interface LoggedMessage extends ConsoleMessage {
  /** Rises with each message of the tab. */
  id: number;
  pageUrl: string;
  document: number;
  /** How many times in a row it was logged. */
  count: number;
}

/** A tab's latest console messages. Each kind is capped apart, so that a flood of logs pushes out no error. */
export class ConsoleLog {
  readonly #buffers = { exception: buffer(), error: buffer(), warning: buffer(), other: buffer() };
  #last: LoggedMessage | undefined;
  #lastId = 0;
  #added = 0;

  /** With `mayFold`, a message that repeats the last one only raises its count. */
  add(message: ConsoleMessage, pageUrl: string, document: number, mayFold: boolean): LoggedMessage {
    const last = this.#last;
    const isRepeat =
      last?.text === message.text &&
      last.callStack === message.callStack &&
      last.level === message.level &&
      last.frameUrl === message.frameUrl &&
      last.document === document;
    const entry = isRepeat && mayFold ? last : { ...message, id: ++this.#lastId, pageUrl, document, count: 0 };
    entry.count++;
    this.#added++;
    this.#bufferOf(entry).set(entry.id, entry);
    this.#last = mayFold ? entry : undefined;
    return entry;
  }

  /** Replaces a message's text with a fuller one. */
  update(entry: LoggedMessage, text: string): void {
    const isKept = this.#bufferOf(entry).delete(entry.id);
    entry.text = text;
    if (isKept) this.#bufferOf(entry).set(entry.id, entry);
  }

  /** Oldest first, with the number of those that no longer fit. */
  read(): { entries: LoggedMessage[]; dropped: number } {
    const entries = Object.values(this.#buffers).flatMap((each) => [...each.values()]);
    const kept = entries.reduce((sum, { count }) => sum + count, 0);
    return { entries: entries.sort((a, b) => a.id - b.id), dropped: this.#added - kept };
  }

  clear(): void {
    for (const each of Object.values(this.#buffers)) each.clear();
    this.#last = undefined;
    this.#added = 0;
  }

  #bufferOf({ isException, level }: ConsoleMessage): LRUCache<number, LoggedMessage> {
    return this.#buffers[isException ? 'exception' : level === 'error' || level === 'warning' ? level : 'other'];
  }
}

/** Warnings and errors are shown for every page; the other levels only where the `inspect` option allows. */
export function isProblem({ level }: ConsoleMessage): boolean {
  return level === 'error' || level === 'warning';
}

function buffer(): LRUCache<number, LoggedMessage> {
  return new LRUCache({
    ...BUFFER,
    sizeCalculation: ({ text, callStack, pageUrl, frameUrl }) =>
      1 + text.length + callStack.length + pageUrl.length + frameUrl.length,
  });
}
