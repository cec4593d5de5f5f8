import { denial, ToolFailure } from '../../common/failure.js';
import { oneLine } from '../../common/text.js';
import type { TextSpan } from '../../page/protocol.js';
import { quote } from '../../snapshot/escape.js';
import type { FieldEntry } from './field-entry.js';

/** Editors put these between characters, to give the caret somewhere to be. */
const ZERO_WIDTH = '[\\u200b\\u2060\\ufeff]*';
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const CONTEXT_CHARS = 25;
const LISTED_MATCHES = 5;

export interface FoundWords extends TextSpan {
  /** Which of the matches it is, where the others are parts of longer words. */
  occurrence: number;
}

/** The one place where the words stand in the field's text. Any space matches any other. */
export function findWords({ operation, target }: FieldEntry, text: string, words: string): FoundWords {
  if (operation.tab.environment.redactor.text(text) !== text) {
    // Trying one prefix after another would spell the secret out.
    throw denial('protected_field', `${target.label} holds a secret, so no words can be selected in it.`);
  }
  const pattern = (words.match(/\s+|\S/gu) ?? [])
    .map((part) => (/\s/.test(part) ? '\\s+' : part.replace(/[\\^$.*+?()[\]{}|]/, '\\$&')))
    .join(ZERO_WIDTH);
  const all = Array.from(text.matchAll(new RegExp(pattern, 'g')), ({ index, 0: match }, occurrence) => ({
    start: index,
    end: index + match.length,
    occurrence,
  }));
  const whole = all.filter(({ start, end }) => !WORD_CHARACTER.test((text[start - 1] ?? '') + (text[end] ?? '')));
  const matches = whole.length > 0 ? whole : all;
  const [only] = matches;
  if (!only) {
    const message = `The words of select are not in ${target.label}, so nothing was done. Give them as they are written, without marks.`;
    throw new ToolFailure('not_found', message);
  }
  if (matches.length === 1) return only;
  const inContext = ({ start, end }: TextSpan): string =>
    quote(oneLine(text.slice(Math.max(start - CONTEXT_CHARS, 0), end + CONTEXT_CHARS)).toWellFormed());
  const message = `The words of select stand ${matches.length} times in ${target.label}, so nothing was done.`;
  throw new ToolFailure('ambiguous_selector', `${message} Give more words, or the ref of their paragraph.`, {
    content: matches.slice(0, LISTED_MATCHES).map(inContext).join('\n'),
  });
}
