import type { Limits } from '../../browser/tab/environment.js';
import { errorCode, messageOf, ToolFailure } from '../../common/failure.js';
import type { FailureCode } from '../../common/failure-codes.js';
import { CallHalted } from '../../common/progress.js';
import { failedResult, type ToolResult } from '../../common/result.js';
import { clip, cut, firstLine } from '../../common/text.js';
import { charsWithin, estimateTokens } from '../../common/tokens.js';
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
  readonly code: FailureCode | undefined;

  constructor(result: ToolResult) {
    super(result.text);
    this.result = result;
    this.status = result.status;
    // Typed methods call only our own tools.
    this.code = result.code as FailureCode | undefined;
  }
}

/** The one way out to the model: redacted, then cut, then fenced, so that no step can undo the one before. */
export class ResultFormatter {
  readonly #redactor: Redactor;
  readonly #limits: Limits;
  readonly #urlOf: (pageId: string) => string | undefined;

  constructor(redactor: Redactor, limits: Limits, urlOf: (pageId: string) => string | undefined) {
    this.#urlOf = urlOf;
    this.#redactor = redactor;
    this.#limits = limits;
  }

  /** `isOwn` says that we wrote `text`, and not a host's tool. */
  ok(output: BrowserOutput, isOwn: boolean): ToolResult {
    const { pageId, image, data } = output;
    return {
      status: 'ok',
      text: this.text(output, isOwn),
      stop: false,
      ...(pageId !== undefined && { pageId }),
      ...(image && { image }),
      ...(data !== undefined && { data: this.#redactor.deep(data, this.#urlOf(pageId ?? '')) }),
    };
  }

  failed(
    { status, code, message, content }: ToolFailure,
    notices: string[],
    isOwn: boolean,
    pageId?: string,
  ): ToolResult {
    const output = { text: [...notices, message].join(' '), content, pageId };
    const text = this.text(output, isOwn || status.startsWith('denied'));
    return { ...failedResult(code, text, status), ...(pageId !== undefined && { pageId }) };
  }

  text({ text = '', content = '', footer, pageId = '' }: BrowserOutput, isOwn = true): string {
    const room = footer === undefined ? this.#limits.resultChars : Number.POSITIVE_INFINITY;
    const { resultTokens = Number.POSITIVE_INFINITY } = this.#limits;
    const tokens = resultTokens - WRAPPING_CHARS;
    const share = content ? 1 / 2 : 1;
    const own = fit(isOwn ? this.#redactor.ownText(text) : this.#redactor.text(text), room * share, tokens * share);
    const tokensLeft = Number.isFinite(tokens) ? tokens - estimateTokens(own) : tokens;
    const theirs = fit(
      this.#redactor.text(content, this.#urlOf(pageId)),
      room - own.length - WRAPPING_CHARS / 2,
      tokensLeft,
    );
    return [own, theirs && fence(theirs), footer].filter(Boolean).join('\n').toWellFormed();
  }
}

/** Whatever a built-in tool threw, as a failure with no stack trace and no call log. */
export function asBrowserFailure(error: unknown, tool: string): ToolFailure {
  if (error instanceof ToolFailure) return error;
  if (isHostFault(error)) {
    const message = `${tool} failed in the program that runs the browser, not in the page, so trying again will not help. Tell the user.`;
    return new CallHalted('host_error', message, {
      content: clip(`${error.name}: ${firstLine(error.message)}`, 300),
      cause: error,
    });
  }
  // Playwright does not export this class, and its bundler numbers the name.
  if (error instanceof Error && error.constructor.name.startsWith('TargetClosedError')) {
    const message = 'The page or the browser closed during the call. List the pages, or open it again.';
    return new CallHalted('page_closed', message);
  }
  // The browser's words can quote the page.
  const content = clip(firstLine(messageOf(error)).replace(/^\w+\.\w+: /, ''), 300);
  return new CallHalted('browser_error', `${tool} failed in the browser. Read the page.`, { content, cause: error });
}

/** Errors from the browser arrive as plain ones. These are thrown in this process, as when a module cannot be loaded. */
function isHostFault(error: unknown): error is Error {
  return (
    errorCode(error) !== undefined || [TypeError, ReferenceError, SyntaxError].some((kind) => error instanceof kind)
  );
}

/** Whatever a host's tool, or its schema, threw. */
export function asHostFailure(error: unknown, tool: string): ToolFailure {
  if (error instanceof ToolFailure) return error;
  return new ToolFailure('tool_error', `${tool} failed: ${messageOf(error)}`, { cause: error });
}

function fit(text: string, chars: number, tokens: number): string {
  const room = Math.min(chars, charsWithin(text, tokens));
  return text.length <= room ? text : cut(text, Math.max(Math.floor(room - WRAPPING_CHARS / 2), 0));
}
