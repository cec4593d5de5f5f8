/** A text, given as what it does not share with another. Sending the text of a large page takes longer than reading its change. */
export interface TextPatch {
  /** How many characters it shares at the start and at the end. */
  head: number;
  tail: number;
  middle: string;
}

/** Comparing slices is much quicker than comparing characters. */
const STEP = 1024;

export function patchBetween(base: string, text: string): TextPatch {
  const shorter = Math.min(base.length, text.length);
  let head = 0;
  while (head + STEP <= shorter && base.slice(head, head + STEP) === text.slice(head, head + STEP)) head += STEP;
  // A cut at the end of a line splits no character.
  head = head && text.lastIndexOf('\n', head - 1) + 1;
  let tail = 0;
  const before = (each: string): string => each.slice(each.length - tail - STEP, each.length - tail);
  while (head + tail + STEP <= shorter && before(base) === before(text)) tail += STEP;
  const end = text.indexOf('\n', text.length - tail);
  return { head, tail: end < 0 ? 0 : text.length - end, middle: text.slice(head, end < 0 ? undefined : end) };
}

export function applyPatch(base: string, { head, middle, tail }: TextPatch): string {
  return base.slice(0, head) + middle + base.slice(base.length - tail);
}
