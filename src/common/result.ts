import type { AnyFailureCode } from './failure-codes.js';

/** How a call ended. */
export type ToolStatus =
  'ok' | 'failed' | 'invalid_call' | 'denied_by_rule' | 'denied_by_policy' | 'declined' | 'interrupted';

/** A picture for the model. */
export interface ToolImage {
  /** Base64, with no `data:` prefix. */
  data: string;
  mediaType: string;
  width: number;
  height: number;
}

/** What every call resolves to. */
export interface ToolResult<Data = unknown> {
  status: ToolStatus;
  /** What the model reads. */
  text: string;
  /** The host's loop should wait for the person's next message. */
  stop: boolean;
  /** The kind of failure, such as `stale_ref` or `timeout`. */
  code?: AnyFailureCode;
  pageId?: string;
  image?: ToolImage;
  /** The same result, typed. */
  data?: Data;
}

/** The result of a call that did not end as `ok`. */
export function failedResult(
  code: AnyFailureCode,
  text: string,
  status: Exclude<ToolStatus, 'ok'> = 'failed',
): ToolResult {
  return { status, text, stop: status === 'declined' || status === 'interrupted', code };
}

/** The language of labels and questions. What the model reads is always English. */
export type Locale = 'en' | 'ru';

/** A text for people, in each language. */
export type Localized = Record<Locale, string>;
