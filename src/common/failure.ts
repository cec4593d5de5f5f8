import { inspect } from 'node:util';
import type { FailureCode } from './failure-codes.js';
import type { ToolStatus } from './result.js';

/** The optional parts of a {@link ToolFailure}. */
export interface ToolFailureOptions {
  /** `failed` by default. */
  status?: Exclude<ToolStatus, 'ok'>;
  /** Text from a page or another untrusted source. The model reads it inside the fence. */
  content?: string;
  cause?: unknown;
}

/** Thrown inside a tool to end the call with a code, and a message that says what to try next. */
export class ToolFailure extends Error {
  override readonly name = 'ToolFailure';
  readonly code: FailureCode;
  readonly status: Exclude<ToolStatus, 'ok'>;
  readonly content: string | undefined;

  constructor(code: FailureCode, message: string, options: ToolFailureOptions = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.status = options.status ?? 'failed';
    this.content = options.content;
  }
}

export function invalidCall(message: string): ToolFailure {
  return new ToolFailure('invalid_arguments', message, { status: 'invalid_call' });
}

export function denial(code: FailureCode, message: string, content?: string): ToolFailure {
  return new ToolFailure(code, message, { status: 'denied_by_policy', content });
}

/** Words for whatever was thrown, which need not be an Error, nor even have a `toString`. */
export function messageOf(error: unknown): string {
  if (typeof error !== 'object' || error === null) return String(error);
  return 'message' in error && typeof error.message === 'string' ? error.message : inspect(error);
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
