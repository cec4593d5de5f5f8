/** What stands in a result in the place of a secret. */
export const REDACTED = '[redacted]';

/** From this length a value is unlikely to turn up in another word, number or field by chance. */
export const DISTINCTIVE_LENGTH = 6;

/** A credential's mark also has a tag, which is the same for the same value: `[redacted:3f9a1c]`. */
export const TAGGED_MARK = /\[redacted:[\da-f]{6}\]/g;

export function holdsMark(text: string): boolean {
  return /\[redacted(?::[\da-f]{6})?\]/.test(text);
}
