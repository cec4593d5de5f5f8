import { DISTINCTIVE_LENGTH } from '../common/redaction-constants.js';

export type Span = [start: number, end: number];

/** Gives the places in a text where one secret stands. */
export type Finder = (text: string) => Span[];

/** A text with some layers of escaping taken off. */
export interface Reading {
  text: string;
  /** Where a position in `text` lies in the original. */
  origin(position: number): number;
}

const IDENTIFYING_PREFIX = 4;
const IDENTIFYING_LINE = 16;
/** A regular expression has a size limit, and a key does not. */
const PIECE_LENGTH = 500;
const MAX_LAYERS = 3;
const CARD_NUMBER = /^\d(?:[ -]?\d){11,18}$/;
/** What layout puts into a text: white space, a form's plus signs, invisible break marks, and a snapshot's markup. */
const GAP = /[\s+|~\u00ad\u200b-\u200f\u2060]/;
/** No ordinary word or number, so it is safe to look for in any case and with gaps. */
const UNUSUAL = /^(?=.*\p{L})(?:(?=.*\P{L}).{8}|.{12})/u;
/** The mark of a cut, which may have gone through an escape; and the same, read backwards. */
const CUT = /^\ufffd?(?:(?:%[\da-f]{0,2}){1,4}|\\(?:[ux][\da-f]{0,3})?|&#?\w{0,6})?\s*…/i;
const CUT_BACKWARDS = /^(?:(?:[\da-f]{2}%){0,3}[\da-f]{0,4}|;[\w#]{0,7})\s*…/i;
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

/** The escapes of URLs, of JSON and of HTML. Each pattern matches one character. */
const ESCAPES: readonly [RegExp, (sequence: string) => string][] = [
  [
    /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/gi,
    (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString(),
  ],
  [/\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[nrt]|[^\p{L}\p{N}\s…])/gu, fromBackslash],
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
  for (let depth = 0; depth < MAX_LAYERS; depth++) {
    const known = readings.length;
    for (const next of layer.flatMap((outer) => ESCAPES.map((escapes) => unescaped(outer, ...escapes)))) {
      if (!readings.some((reading) => reading.text === next.text)) readings.push(next);
    }
    layer = readings.slice(known);
  }
  return readings;
}

/** As `readingsOf`, but only the lines that have escapes are decoded, which in a long page are few. */
export function readingsByLine(text: string): Reading[] {
  const starts: { from: number; by: number }[] = [];
  let lines = '';
  for (const { 0: line, index } of text.matchAll(/^[^%\\&\n\r\u2028\u2029]*[%\\&].*\n?/gm)) {
    starts.push({ from: lines.length, by: index - lines.length });
    lines += line;
  }
  const origin = (at: number): number => at + (starts.findLast(({ from }) => from <= at)?.by ?? 0);
  const decoded = readingsOf(lines).slice(1);
  return [
    { text, origin: (position) => position },
    ...decoded.map((reading): Reading => ({ text: reading.text, origin: (at) => origin(reading.origin(at)) })),
  ];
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

function withoutGaps(text: string): string {
  return text.split(GAP).join('');
}

function withGaps(bare: string): string {
  return bare.split('').map(loosely).join(`${GAP.source}*`);
}

function patternsFor(value: string): RegExp[] {
  if (CARD_NUMBER.test(value)) {
    const digits = value.replace(/\D/g, '');
    return [new RegExp([[...digits].join(`(?:${GAP.source}|-)*`), ...binaryForms(digits)].join('|'), 'g')];
  }
  const spellings = spellingsOf(value);
  const exact = spellings.map(loosely).join('|');
  // A security code of 737 is found where it stands alone, and not in 17370, 737.50 or e737.
  if (value.length < DISTINCTIVE_LENGTH) {
    return [new RegExp(String.raw`(?<![\p{L}\p{N}]|\d[.,])(?:${exact})(?![\p{L}\p{N}]|[.,]\d)`, 'gu')];
  }
  const unusual = spellings.map(withoutGaps).filter((bare) => UNUSUAL.test(bare));
  return [
    new RegExp([exact, ...binaryForms(value)].join('|'), 'g'),
    ...unusual.map((bare) => new RegExp(withGaps(bare), 'gi')),
  ];
}

/** A value may itself hold what looks like an escape, which decoding the text undoes too. */
function spellingsOf(value: string): string[] {
  const texts = readingsOf(value).map(({ text }) => text);
  return texts.filter((text) => text.length >= Math.min(value.length, DISTINCTIVE_LENGTH));
}

/** Finds a beginning of `bare` that runs up to a cut, as in a long name or message. */
function beginningFinder(bare: string, cut: RegExp): Finder {
  const opening = new RegExp(withGaps(bare.slice(0, IDENTIFYING_PREFIX)), 'g');
  return (text) => {
    const spans: Span[] = [];
    for (let match = opening.exec(text); match; match = opening.exec(text)) {
      let end = opening.lastIndex;
      for (let next = IDENTIFYING_PREFIX; end < text.length; end++) {
        if (text[end] === bare[next]) next++;
        else if (!GAP.test(text.charAt(end))) break;
      }
      // The last character that matched may be the first of a broken escape.
      if ([end, end - 1].some((at) => cut.test(text.slice(at, at + 20))))
        spans.push([match.index, text.indexOf('…', end - 1)]);
      opening.lastIndex = end;
    }
    return spans;
  };
}

function reversed(text: string): string {
  return text.split('').reverse().join('');
}

/** Finds what is left of `bare` on either side of a cut. */
function remainderFinder(bare: string): Finder {
  const [findBeginning, findEnd] = [beginningFinder(bare, CUT), beginningFinder(reversed(bare), CUT_BACKWARDS)];
  const ending = bare.slice(-IDENTIFYING_PREFIX);
  return (text) => {
    if (!text.includes('…')) return [];
    const ends = text.includes(ending) ? findEnd(reversed(text)) : [];
    return [...findBeginning(text), ...ends.map(([start, end]): Span => [text.length - end, text.length - start])];
  };
}

/** Output is passed on a line at a time, so each long line of a key is a secret too. */
function piecesOf(value: string): string[] {
  const lines = value.split('\n').map((line) => line.trim());
  const wholes = new Set([value, ...lines.filter(({ length }) => length >= IDENTIFYING_LINE)]);
  return [...wholes].flatMap((whole) =>
    Array.from({ length: Math.ceil(whole.length / PIECE_LENGTH) }, (_, index) => {
      const start = Math.max(Math.min(index * PIECE_LENGTH, whole.length - PIECE_LENGTH), 0);
      return whole.slice(start, start + PIECE_LENGTH);
    }),
  );
}

export function finderFor(value: string): Finder {
  const patterns = [...new Set(piecesOf(value))].flatMap(patternsFor);
  const remainders = spellingsOf(value)
    .map(withoutGaps)
    .filter(({ length }) => length > IDENTIFYING_PREFIX)
    .map(remainderFinder);
  return (text) => [
    ...patterns.flatMap((pattern) =>
      Array.from(text.matchAll(pattern), (match): Span => [match.index, match.index + match[0].length]),
    ),
    ...remainders.flatMap((find) => find(text)),
  ];
}

/** Finds only the value itself, which is many times as fast. */
export function literalFinder(value: string): Finder {
  return (text) => {
    const spans: Span[] = [];
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
      spans.push([at, at + value.length]);
    }
    return spans;
  };
}
