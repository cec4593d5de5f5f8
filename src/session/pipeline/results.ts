import { messageOf, ToolFailure } from '../../common/failure.js';
import type { ToolResult } from '../../common/result.js';
import { clip, cut, firstLine } from '../../common/text.js';
import type { Redactor } from '../../redaction/redactor.js';
import { fence } from '../../snapshot/escape.js';
import type { BrowserOutput } from '../../tools/browser-tool.js';

/** Room for the fence and the mark of a cut. */
const WRAPPING_CHARS = 100;

/** Thrown by a typed method when its call does not end as `ok`. */
export class ToolError extends Error {
  override readonly name = 'ToolError';
  /** What `call` would have resolved to. */
  readonly result: ToolResult;
  readonly status: ToolResult['status'];
  readonly code: string | undefined;

  constructor(result: ToolResult) {
    super(result.text);
    this.result = result;
    this.status = result.status;
    this.code = result.code;
  }
}

/** The one way out to the model: redacted, then cut, then fenced, so that no step can undo the one before. */
export class ResultFormatter {
  readonly #redactor: Redactor;
  readonly #mostChars: number;

  constructor(redactor: Redactor, mostChars: number) {
    this.#redactor = redactor;
    this.#mostChars = mostChars;
  }

  ok(output: BrowserOutput): ToolResult {
    const { pageId, image, data } = output;
    return {
      status: 'ok',
      text: this.text(output),
      stop: false,
      ...(pageId !== undefined && { pageId }),
      ...(image && { image }),
      ...(data !== undefined && { data: this.#redactor.deep(data) }),
    };
  }

  failed({ status, code, message, content }: ToolFailure, notices: string[], pageId?: string): ToolResult {
    return {
      status,
      text: this.text({ text: [...notices, message].join(' '), content }),
      stop: status === 'declined' || status === 'interrupted',
      code,
      ...(pageId !== undefined && { pageId }),
    };
  }

  text({ text = '', content = '', footer }: BrowserOutput): string {
    const room = footer === undefined ? this.#mostChars : Number.POSITIVE_INFINITY;
    const own = fit(this.#redactor.text(text), content ? room / 2 : room);
    const theirs = fit(this.#redactor.text(content), room - own.length - WRAPPING_CHARS / 2);
    return [own, theirs && fence(theirs), footer].filter(Boolean).join('\n').toWellFormed();
  }
}

/** Whatever was thrown, as a failure with no stack trace and no call log. */
export function asFailure(error: unknown, tool: string, isBuiltIn: boolean): ToolFailure {
  if (error instanceof ToolFailure) return error;
  if (!isBuiltIn) return new ToolFailure('tool_error', `${tool} failed: ${messageOf(error)}`, { cause: error });
  const reason = firstLine(messageOf(error)).replace(/^\w+\.\w+: /, '');
  if (/has been closed|Target closed|Target crashed/i.test(reason)) {
    return new ToolFailure(
      'page_closed',
      'The page or the browser closed during the call. List the pages, or open it again.',
    );
  }
  // The browser's words can quote the page.
  return new ToolFailure('browser_error', `${tool} failed in the browser. Read the page, and try again.`, {
    content: clip(reason, 300),
    cause: error,
  });
}

function fit(text: string, room: number): string {
  return text.length <= room ? text : cut(text, Math.max(Math.floor(room - WRAPPING_CHARS / 2), 0));
}
