import { REDACTED } from '../common/redaction-constants.js';

const NAME = '(?:pass(?:word|wd|phrase)(?:[-_]?confirm(?:ation)?)?|pwd|cv[cv]2?|card[-_]?number)';
/** A field of that name in JSON, in a URL-encoded form and in a multipart form. The first group is all but its value. */
const FIELDS = [
  new RegExp(String.raw`(${NAME}"\s*:\s*")(?:[^"\\]|\\.)+`, 'gi'),
  new RegExp(String.raw`(${NAME}"\s*:\s*)\d+`, 'gi'),
  new RegExp(String.raw`(${NAME}(?:%5D|\])?=)[^&\s"']+`, 'gi'),
  new RegExp(String.raw`(${NAME}\]?"\r?\n\r?\n)[^\r\n]+`, 'gi'),
];
const SENT_PASSWORD =
  /(?:pass(?:word|wd|phrase)|pwd|cv[cv]\d?|card[-_]?number)(?:%5D|\])?=(?!(?:true|false|[01])\b)([^&#]+)/gi;

/** Hides passwords and card numbers by their names, for those that never passed through a field that we follow. */
export function withoutProtectedFields(body: string): string {
  return FIELDS.reduce((text, field) => text.replace(field, `$1${REDACTED}`), body);
}

/** The parameters of a URL that are named as a password or part of a card, each as `name=value` and as its value. */
export function protectedParameters(url: string): { parameter: string; value: string }[] {
  return Array.from(url.matchAll(SENT_PASSWORD), ([parameter, value = '']) => ({ parameter, value }));
}
