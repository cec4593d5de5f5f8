import type { Call } from './driver.js';

const SETTLE_MS = 3000;
const STRING = '"(?:\\\\.|[^"\\\\\\n])*"';
const REF = new RegExp(`([\\w-]+)(?: (${STRING}))? \\[(e\\d+)\\]((?: \\w+=${STRING}| [a-z=-]+\\b(?! ["[]))*)`, 'g');
/** A hint made only of these says nothing of what the control does. */
const EMPTY_WORDS = new Set(
  'ui red jp lm tc btn button icon dot item action content child container wrapper inner outer box flex tiny gap left right'.split(
    ' ',
  ),
);

export function wordsOf(text: string) {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Each ref of a snapshot, with its name and what follows it. */
export function refsIn(snapshot: string) {
  return [...snapshot.matchAll(REF)].map(([shown, role, name = '', ref, states]) => ({
    shown,
    role,
    name,
    ref,
    states,
  }));
}

/** Whether a name, a value, its text, a URL or a hint says what the ref is. */
export function isTelling({ name, states }: { name: string; states: string }) {
  if (name || / (text|placeholder|value)=| url="[^"]*[^#"]"/.test(states)) return true;
  return wordsOf(/ hint="([^"]*)"/.exec(states)?.[1] ?? '').some((word) => !EMPTY_WORDS.has(word));
}

export function isPending({ result }: Call) {
  return /^! pending: /m.test(result.text);
}

/** The call gave up waiting: it took the default `settleMs` or more, and still had work pending. */
export function ranToLimit(call: Call) {
  return call.ms >= SETTLE_MS && isPending(call);
}

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.ceil((sorted.length - 1) / 2)]) / 2;
}

export function sum<Row>(rows: Row[], value: (row: Row) => number) {
  return rows.reduce((total, row) => total + value(row), 0);
}

export function table(rows: Record<string, unknown>[]) {
  const names = Object.keys(rows[0] ?? {});
  const lines = [names, names.map(() => '---'), ...rows.map((row) => Object.values(row))];
  return `${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`;
}
