import { z } from 'zod';
import type { FieldInput } from '../../browser/input/field-filler.js';
import { REF, REF_EXPECTED, type TargetArguments } from '../../browser/input/targets.js';
import type { Localized } from '../../common/result.js';
import { clip, oneLine } from '../../common/text.js';
import { parseUrl } from '../../common/url.js';
import type { BrowserToolContext } from '../browser-tool.js';

export const pageId = z.string().trim().min(1);

/** Models send an empty string for what they mean to leave out. */
export const optionalText = z
  .string()
  .transform((text) => (text.trim() ? text : undefined))
  .optional();

export const refArgument = optionalText.refine((ref) => ref === undefined || REF.test(ref), REF_EXPECTED);

export const target = {
  ref: refArgument.describe('From a snapshot, e.g. e4'),
  selector: optionalText.describe('Playwright selector, if no ref'),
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
  return secret ? { secretFor: (frameUrl) => secrets.valueFor(secret, frameUrl) } : { text: text ?? '' };
}

/** A label for the feed: a verb in each language, then what it applies to. */
export function labelled(en: string, ru: string, subject?: string): Localized {
  const rest = subject ? ` ${clip(oneLine(subject), 120)}` : '';
  return { en: en + rest, ru: ru + rest };
}

export function subjectOf({ element, ref, selector }: TargetArguments & { element?: string }): string | undefined {
  return element ?? ref ?? selector;
}
