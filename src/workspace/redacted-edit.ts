// The agent edits a file as it was shown, with marks in the place of its keys. The file keeps the keys.

import { invalidCall } from '../common/failure.js';
import { REDACTED, TAGGED_MARK } from '../common/redaction-constants.js';
import type { RedactedFile } from '../redaction/redactor.js';

export const NO_FILE: RedactedFile = { text: '', values: new Map() };

/** `edited` with each of the file's keys back in its place. Throws if a mark would be written as it is. */
export function withKeys({ text, values }: RedactedFile, edited: string): string {
  return edited.replace(TAGGED_MARK, (mark) => {
    const value = values.get(mark) ?? (text.includes(mark) ? mark : undefined);
    if (value !== undefined) return value;
    throw refusal(`${mark} stands for a key that is not in this file`, 'Ask the user to put the key there');
  });
}

/** The marks whose keys the edit takes out of the file. Throws if it seems to do so by mistake. */
export function removedKeys({ text, values }: RedactedFile, edited: string, isWholeFile: boolean): string[] {
  const removed = [...values.keys()].filter((mark) => !edited.includes(mark));
  const isMangled = occurrences(edited, REDACTED) > occurrences(text, REDACTED);
  if (removed.length === 0 || !(isWholeFile || isMangled)) return removed;
  const advice = 'Keep each mark as read_file shows it, or remove its line with edit_file';
  throw refusal(`This would destroy the key that ${removed[0]} stands for`, advice);
}

/** Throws if `wanted` begins or ends inside a mark. */
export function requireWholeMarks({ text, values }: RedactedFile, wanted: string): void {
  if (values.size === 0) return;
  const marks = (within: string): number => within.match(TAGGED_MARK)?.length ?? 0;
  const kept = text.split(wanted);
  if (marks(kept.join('\n')) + (kept.length - 1) * marks(wanted) < marks(text)) {
    throw refusal('"oldText" matches part of a mark that stands for a key', 'Give the whole mark, or none of it');
  }
}

function occurrences(text: string, part: string): number {
  return text.split(part).length - 1;
}

function refusal(problem: string, advice: string): Error {
  return invalidCall(`${problem}, so nothing was changed. ${advice}.`);
}
