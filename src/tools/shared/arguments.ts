import { z } from 'zod';
import type { FieldInput } from '../../browser/input/field-filler.js';
import { REF, REF_EXPECTED, type TargetArguments } from '../../browser/input/targets.js';
import { inEachLocale, type Phrase, translate } from '../../common/locales/index.js';
import type { Localized } from '../../common/result.js';
import { clip, oneLine } from '../../common/text.js';
import { parseUrl } from '../../common/url.js';
import type { BrowserToolContext } from '../browser-tool.js';

export const pageId = z.string().trim().optional();

/** Models send an empty string for what they mean to leave out. */
export const optionalText = z
  .string()
  .transform((text) => (text.trim() ? text : undefined))
  .optional();

/** It becomes the name of a file. */
export const flowName = z
  .string()
  .trim()
  .refine(
    (name) => /^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,63}$/u.test(name),
    'expected up to 64 letters, digits, spaces or - _ .',
  );

export const identity = optionalText
  .refine(
    (name) => !name || /^[\p{L}\p{N}][\p{L}\p{N} _.@+-]{0,63}$/u.test(name),
    'expected a short name, such as alice',
  )
  .describe('Name of a separate, fresh user');

export const refArgument = optionalText.refine((ref) => ref === undefined || REF.test(ref), REF_EXPECTED);

export const target = {
  ref: refArgument.describe('From a snapshot, e.g. e4'),
  selector: optionalText.describe('button "Save", or Playwright selector'),
  element: optionalText.describe('What it is, for the user'),
};

export function hasTarget({ ref, selector }: TargetArguments): boolean {
  return Boolean(ref ?? selector);
}

export const TARGET_NEEDED = 'give ref (from a snapshot) or selector';

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;
const LOCAL_HOST = /^(?:(?:[^/?#:]+\.)?localhost|[\d.]+|\[[\da-f:.]+\]|[^/?#:.]+(?=:\d))(?:[:/?#]|$)/i;

/** A URL as a person would type it: `localhost:3000` and `example.com` need no scheme. */
export const urlArgument = z
  .string()
  .trim()
  .transform((text, context) => {
    const whole = HAS_SCHEME.test(text) ? text : `${LOCAL_HOST.test(text) ? 'http' : 'https'}://${text}`;
    const url = parseUrl(whole);
    if (url && !/^[./\\]|^[a-z]:\\/i.test(text)) return url.href;
    const message = 'expected a whole URL, such as https://example.com/. For a local file, use open_local_preview';
    context.addIssue({ code: 'custom', message });
    return z.NEVER;
  });

/** The same, or one that is relative to the page, such as `/orders/7`. That stays as it is until the page is known. */
export const pageUrlArgument = z.union([
  z
    .string()
    .trim()
    .regex(/^(?:[/?#]|\.\.?(?:\/|$))/),
  urlArgument,
]);

export function fieldInputOf(
  { text, secret }: { text?: string; secret?: string },
  { secrets }: BrowserToolContext,
): FieldInput {
  return secret ? { secret, secretFor: (frameUrl) => secrets.valueFor(secret, frameUrl) } : { text: text ?? '' };
}

/** A label for the feed: a verb, then what it applies to. */
export function labelled(verb: Phrase, subject?: string): Localized {
  const rest = subject ? ` ${clip(oneLine(subject), 120)}` : '';
  return inEachLocale((locale) => translate(locale, verb) + rest);
}

export function subjectOf({ element, ref, selector }: TargetArguments & { element?: string }): string | undefined {
  return element ?? ref ?? selector;
}
