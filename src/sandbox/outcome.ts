import { messageOf, ToolFailure } from '../common/failure.js';
import { clip, count } from '../common/text.js';
import { adviceForMissing } from './api/refusals.js';
import { LIMITS } from './limits.js';
import type { Thrown } from './shared/protocol.js';

const MAX_ERROR = 4_000;
const MAX_SOURCE_LINE = 200;

/** How a run ended. */
export type Outcome =
  /** `json` is absent when the code returned nothing. `unawaited` says what became of the calls that it did not wait for. */
  | { json: string | undefined; unawaited: string[] }
  /** What came from the code or the page is in the failure's `content`, never in its message. */
  | { failure: ToolFailure };

export function toThrown(error: unknown): Thrown {
  const name = error instanceof Error && !(error instanceof ToolFailure) ? error.name : 'Error';
  return { name, message: messageOf(error), code: error instanceof ToolFailure ? error.code : undefined };
}

/** `refusal` is the guard's own failure, when that is what the code left uncaught. */
export function codeFailure(thrown: Thrown, source: string, refusal?: ToolFailure): ToolFailure {
  const lines = source.trimEnd().split('\n');
  // An unclosed bracket is noticed on the wrapper's line, after the code's last.
  const unclosed = thrown.name === 'SyntaxError' && (thrown.line ?? 0) > lines.length;
  const message = unclosed ? 'unexpected end of the code: a bracket or a quote is not closed' : thrown.message;
  const line = thrown.line === undefined ? undefined : Math.min(thrown.line, lines.length);
  const where = line === undefined ? '' : ` at line ${line}`;
  const quoted = line === undefined ? '' : `\n${line} | ${clip(lines[line - 1]?.trim() ?? '', MAX_SOURCE_LINE)}`;
  const content = clip(`${thrown.name}: ${message}`.trimEnd(), MAX_ERROR) + quoted;
  if (refusal) {
    return new ToolFailure(refusal.code, `The code stopped${where}, where a call was refused.`, {
      status: refusal.status,
      content,
    });
  }
  if (thrown.name === 'TimeoutError') {
    return new ToolFailure('timeout', `The code timed out${where}. Use read_page to see what is there.`, { content });
  }
  return new ToolFailure('code_error', `The code stopped with an error${where}. ${adviceOn(thrown)}`, { content });
}

function adviceOn({ name, message }: Thrown): string {
  if (name === 'SyntaxError' && !message.includes('JSON')) return 'Write plain JavaScript, with no imports or types.';
  return (name === 'ReferenceError' && adviceForMissing(message)) || 'Fix it and run it again.';
}

/** What the code has logged and the model has not yet read. */
export class Log {
  #lines: string[] = [];
  #chars = 0;
  #dropped = 0;

  add(text: string): void {
    const room = LIMITS.logChars - this.#chars;
    if (room <= 0) this.#dropped++;
    else this.#lines.push(clip(text, room));
    this.#chars += text.length + 1;
  }

  take(): string[] {
    const lines = this.#lines;
    if (this.#dropped > 0) lines.push(`… and ${count(this.#dropped, 'more line')}`);
    this.#lines = [];
    this.#chars = 0;
    this.#dropped = 0;
    return lines;
  }
}
