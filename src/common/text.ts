/** The first `length` code units, or one fewer where that would split a surrogate pair. */
export function head(text: string, length: number): string {
  const last = text.charCodeAt(length - 1);
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? length - 1 : length);
}

/** At most `length` code units, with a mark where text was cut. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length - 1)}…`;
}

export function oneLine(text: string): string {
  return text.replace(/[\s\u0085]+/g, ' ').trim();
}

/** "1 file", "2 files". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** At most `length` code units, then a line that says how many more there were. */
export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const kept = head(text, length);
  return `${kept}\n… ${text.length - kept.length} more characters were cut`;
}

/** What a message says before its stack or call log. */
export function firstLine(text: string): string {
  return text.split('\n', 1)[0] ?? '';
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Shows the characters that could hide or reorder part of what a person reads. */
export function escapeInvisible(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}
