import type { Locale, Localized } from '../result.js';
import { ru } from './ru.js';

/**
 * A text for people, in English, which is also its key in each catalogue. `{0}` stands for the first value. A `|`
 * separates plural forms, which go by that value: one, a few, and the rest.
 */
export type Phrase = keyof typeof ru;

const CATALOGUES: Partial<Record<Locale, Record<Phrase, string>>> = { ru };

export function translate(locale: Locale, phrase: Phrase, ...values: (string | number)[]): string {
  const forms = (CATALOGUES[locale]?.[phrase] ?? phrase).split('|');
  const at = forms.length > 1 ? ['one', 'few'].indexOf(new Intl.PluralRules(locale).select(Number(values[0]))) : 0;
  return (forms.at(at) ?? phrase).replace(/\{(\d)\}/g, (_placeholder, index: string) => String(values[Number(index)]));
}

export function inEachLocale(write: (locale: Locale) => string): Localized {
  return { en: write('en'), ru: write('ru') };
}

export function localized(phrase: Phrase, ...values: (string | number)[]): Localized {
  return inEachLocale((locale) => translate(locale, phrase, ...values));
}
