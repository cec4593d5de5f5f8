import { DISTINCTIVE_LENGTH } from '../common/redaction.js';

export type Span = [start: number, end: number];

/** Gives the places in a text where one secret stands. */
export type Finder = (text: string) => Span[];

/** A text with some layers of escaping taken off. */
export interface Reading {
  text: string;
  /** Where a position in `text` lies in the original. */
  origin(position: number): number;
}

const TELLING_PREFIX = 4;
/** A regular expression has a size limit, and a key does not. */
const PIECE_LENGTH = 500;
const MOST_LAYERS = 3;
const CARD_NUMBER = /^\d(?:[ -]?\d){11,18}$/;
const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' };
const CONTROLS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

function fromEntity(entity: string): string {
  const name = entity.slice(1, -1);
  const point = Number(name.replace('#', '0'));
  return ENTITIES[name] ?? (point <= 0x10ffff ? String.fromCodePoint(point) : entity);
}

function fromBackslash(sequence: string): string {
  const rest = sequence.slice(1);
  return rest.length > 1 ? String.fromCharCode(Number.parseInt(rest.slice(1), 16)) : (CONTROLS[rest] ?? rest);
}

/** The escapes of addresses, of JSON and of HTML. Each pattern matches one character. */
const ESCAPES: readonly [RegExp, (sequence: string) => string][] = [
  [
    /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/gi,
    (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString(),
  ],
  [/\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[nrt]|[^\p{L}\p{N}\s])/gu, fromBackslash],
  [/&(?:amp|lt|gt|quot|apos|nbsp|#\d{1,7}|#x[\da-fA-F]{1,6});/g, fromEntity],
];

function unescaped(outer: Reading, pattern: RegExp, decode: (sequence: string) => string): Reading {
  const shifts: { from: number; by: number }[] = [];
  let by = 0;
  const text = outer.text.replace(pattern, (sequence: string, index: number) => {
    const character = decode(sequence);
    by += sequence.length - character.length;
    shifts.push({ from: index + sequence.length - by, by });
    return character;
  });
  return {
    text,
    origin: (position) => outer.origin(position + (shifts.findLast(({ from }) => from <= position)?.by ?? 0)),
  };
}

/**
 * The text as it is, and with its escapes undone in every order. Encoders differ in what they escape, and they nest,
 * so decoding the text finds what no list of encoded secrets would.
 */
export function readingsOf(text: string): Reading[] {
  const original: Reading = { text, origin: (position) => position };
  const readings = [original];
  let layer = [original];
  for (let depth = 0; depth < MOST_LAYERS; depth++) {
    const known = readings.length;
    for (const next of layer.flatMap((outer) => ESCAPES.map((escapes) => unescaped(outer, ...escapes)))) {
      if (!readings.some((reading) => reading.text === next.text)) readings.push(next);
    }
    layer = readings.slice(known);
  }
  return readings;
}

/** Forms turn spaces into plus signs and back, and snapshots fold white space. */
function loosely(text: string): string {
  return text.replace(/[\s+]+|[\\^$.*?()[\]{}|]/g, (match, index: number) => {
    if (!/^[\s+]/.test(match)) return `\\${match}`;
    return index === 0 || index + match.length === text.length ? `[\\s+]{${match.length}}` : '[\\s+]+';
  });
}

/** Also the base64 that stands for `value` wherever it starts in a longer message, such as `user:password`. */
function binaryForms(value: string): string[] {
  const bytes = Buffer.from(value);
  const inside = [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
  });
  const base64 = [bytes.toString('base64'), ...inside].map((form) =>
    form.replaceAll('+', '[+ -]').replaceAll('/', '[/_]').replaceAll('=', '=?'),
  );
  return [...base64, bytes.toString('hex'), bytes.toString('hex').toUpperCase()];
}

function patternFor(value: string): RegExp {
  if (CARD_NUMBER.test(value)) {
    const digits = value.replace(/\D/g, '');
    return new RegExp([[...digits].join('[\\s+-]{0,3}'), ...binaryForms(digits)].join('|'), 'g');
  }
  // A value may itself hold what looks like an escape, which decoding the text undoes too.
  const spellings = readingsOf(value)
    .filter(({ text }) => text.length >= Math.min(value.length, DISTINCTIVE_LENGTH))
    .map(({ text }) => loosely(text));
  if (value.length >= DISTINCTIVE_LENGTH) return new RegExp([...spellings, ...binaryForms(value)].join('|'), 'g');
  // A security code of 737 is found where it stands alone, and not in 17370, 737.50 or e737.
  return new RegExp(String.raw`(?<![\p{L}\p{N}]|\d[.,])(?:${spellings.join('|')})(?![\p{L}\p{N}]|[.,]\d)`, 'gu');
}

/** Where a long name or message was cut in the middle of the value. */
function cutShort(value: string, text: string): Span[] {
  const spans: Span[] = [];
  const prefix = value.slice(0, TELLING_PREFIX);
  for (let start = text.indexOf(prefix), end = 0; start >= 0; start = text.indexOf(prefix, end)) {
    end = start + prefix.length;
    while (end < text.length && text[end] === value[end - start]) end++;
    if (text[end] === '…') spans.push([start, end]);
  }
  return spans;
}

export function finderFor(value: string): Finder {
  const patterns: RegExp[] = [];
  for (let end = value.length; end > 0; end -= PIECE_LENGTH) {
    const start = Math.max(end - PIECE_LENGTH, 0);
    patterns.push(patternFor(value.slice(start, start + PIECE_LENGTH)));
  }
  return (text) => [
    ...patterns.flatMap((pattern) =>
      Array.from(text.matchAll(pattern), (match): Span => [match.index, match.index + match[0].length]),
    ),
    ...(value.length > TELLING_PREFIX ? cutShort(value, text) : []),
  ];
}
