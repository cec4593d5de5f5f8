// A value such as `password` or `100` also occurs by chance. Hiding it there garbles the text, and shows what it is.

import { DISTINCTIVE_LENGTH } from '../common/redaction-constants.js';
import { parseUrl } from '../common/url.js';
import type { Span } from './secret-forms.js';

/** Default passwords that are also the words of ordinary pages, or of snapshots. Shorter words need no listing. */
const COMMON_WORDS = new Set(
  `access account administrator application button cancel change checkbox company computer confirm content continue
  control create customer dashboard database default delete develop developer development dialog docker editor example
  filled forgot general github google heading internet letter localhost manager master member message network number
  office online operator option passphrase password passwords people please postgres preview private product production
  profile project protected public redacted register remember review sample search secret secrets secure security select
  server service session settings signin simple staging student submit summer support system teacher temporary tester
  testing textbox update upload username viewer website welcome window winter wordpress пароль привет секрет`.split(
    /\s+/,
  ),
);
const WORD = /^\p{L}\p{Ll}{0,13}$/u;
const CONTEXT_LENGTH = 60;

const SECRET_NAME = String.raw`(?:pass\p{L}*|pwd|pw|pin|cv[cv]\d?|csc|code|secret|token|парол\p{L}*|пин|код)`;
const AFTER_SECRET_NAME = new RegExp(
  String.raw`${SECRET_NAME}["'\]]*(?:\s*[:=|]|%3D|\s+(?:is|was)\b|\s)\s*(?:\\?["'«])?$`,
  'iu',
);
const IN_SECRET_PARAMETER = new RegExp(String.raw`[?&#][^\s=&]*${SECRET_NAME}(?:%5D|\])?=$`, 'iu');
const IN_PARAMETER = /[?&#][^\s=&]+=$/;
/** These name a sum, or a kind of field. */
const AFTER_HARMLESS_NAME =
  /(?:price|total|amount|cost|balance|quantity|count|\b(?:qty|type|name|id|for)|цена|итого|сумма)["']?\s*[:=]\s*["']?$/i;
const AFTER_NAME = /(?:(?:=|%3D|:\s|["']:)\s*(?:\\?["'])?)$/i;
const AT_END = /^(?:\\?["']|[.,;!]?\s*(?:$|\n)|[&#,;)\]}]|%26)/i;

/** Whether a value that was seen in a field is one that pages hold by chance. */
export function isCommon(value: string): boolean {
  return value.length < DISTINCTIVE_LENGTH || COMMON_WORDS.has(value.toLowerCase());
}

/** Whether a value could be a word or a number of our own sentences. */
export function couldBeOwnWord(value: string): boolean {
  return isCommon(value) || WORD.test(value);
}

/** As in `cvc=100`, `"pin": "100"` or a line of its own, and not in `$100`, `100 items` or `Forgot your password?`. */
export function standsAsValue(text: string, span: Span): boolean {
  const { before, after } = contextOf(text, span);
  if (/[\p{L}\p{N}]$/u.test(before.replace(/%[\da-f]{2}$/i, '')) || /^[\p{L}\p{N}]/u.test(after)) return false;
  if (AFTER_SECRET_NAME.test(before)) return true;
  if (AFTER_HARMLESS_NAME.test(before)) return false;
  if (AFTER_NAME.test(before)) return AT_END.test(after);
  // A quoted text is a value, unless it is a key in JSON or the name of a control in a snapshot.
  if (/["'«]$/.test(before)) return /^\\?["'»](?!\s*:| \[)/.test(after);
  return /(?:^|\n)\s*$/.test(before) && /^\s*(?:$|\n)/.test(after);
}

export function isUrlParameter(text: string, span: Span): boolean {
  return IN_PARAMETER.test(contextOf(text, span).before);
}

/** As in `?cvc=100`, which a form may have sent to another site. */
export function isSecretUrlParameter(text: string, span: Span): boolean {
  return IN_SECRET_PARAMETER.test(contextOf(text, span).before);
}

/** The last two labels of the host, which errs towards hiding more. On one machine, each port is a site. */
export function siteOf(url: string | undefined): string | undefined {
  const { host, hostname = '' } = parseUrl(url?.replace(/^blob:/, '') ?? '') ?? {};
  return /\.[a-z][\w-]*$/.test(hostname) ? hostname.split('.').slice(-2).join('.') : host || undefined;
}

function contextOf(text: string, [start, end]: Span): { before: string; after: string } {
  return {
    before: text.slice(Math.max(start - CONTEXT_LENGTH, 0), start),
    after: text.slice(end, end + CONTEXT_LENGTH),
  };
}
