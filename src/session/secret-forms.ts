/** Shorter values occur in any text, so hiding them would ruin the page and show what they are. */
export const SHORTEST_SECRET = 3;
/** From this length a value is unlikely to be part of another word or number by chance. */
export const DISTINCTIVE_LENGTH = 6;
const CARD_NUMBER = /^\d(?:[ -]?\d){11,18}$/;
const ENTITY_NAMES: Readonly<Record<string, string>> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
const SPACE = String.raw`(?:\s|\+|%(?:25)*(?:20|0[9aAdD]|[cC]2%[aA]0)|\\+[nrt]|&nbsp;)`;

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

function hexInAnyCase(value: number, width: number): string {
  const digits = value.toString(16).padStart(width, '0');
  return digits.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}

/** One character as itself, or as an address, JSON or HTML would spell it. Encoders differ in which they escape. */
function anySpelling(character: string): string {
  const percent = [...Buffer.from(character)].map((byte) => `%(?:25){0,2}${hexInAnyCase(byte, 2)}`).join('');
  if (/[a-z\d]/i.test(character)) return `(?:${character}|${percent})`;
  const point = character.codePointAt(0) ?? 0;
  const units = character.split('').map((unit) => String.raw`\\{1,2}u${hexInAnyCase(unit.charCodeAt(0), 4)}`);
  const entities = [`#0*${point}`, `#x0*${hexInAnyCase(point, 1)}`, ENTITY_NAMES[character] ?? []].flat();
  const escaped = character === '\\' ? String.raw`\\\\\\\\|\\\\|\\` : String.raw`\\{0,3}${literal(character)}`;
  return `(?:${percent}|${units.join('')}|&(?:${entities.join('|')});|${escaped})`;
}

/** The base64 text that stands for `value` wherever it starts in a longer message, such as `user:password`. */
function base64Forms(value: string): string[] {
  const bytes = Buffer.from(value);
  const inside = [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
  });
  return [bytes.toString('base64'), ...inside].map((form) =>
    form.replace(/[+/=]/g, (sign) => ({ '+': '(?:[+ -]|%2[bB])', '/': '(?:[/_]|%2[fF])' })[sign] ?? '(?:=|%3[dD])?'),
  );
}

/** A pattern for `value` in every form in which a page is likely to repeat it. */
export function secretPattern(value: string): RegExp {
  if (CARD_NUMBER.test(value)) {
    const digits = value.replace(/\D/g, '');
    return new RegExp([[...digits].join(`(?:${SPACE}|-){0,3}`), ...base64Forms(digits)].join('|'), 'g');
  }
  const spelled = value
    .split(/\s+/)
    .map((word) => [...word].map(anySpelling).join(''))
    .join(`${SPACE}+`);
  if (value.length < DISTINCTIVE_LENGTH) {
    // A security code of 737 is hidden where it stands alone, and not in 17370, 737.50 or e737.
    const before = String.raw`(?:(?<![\p{L}\p{N}]|\d[.,])|(?<=%[\da-fA-F]{2}|\\[nrt]))`;
    return new RegExp(String.raw`${before}${spelled}(?![\p{L}\p{N}]|[.,]\d)`, 'gu');
  }
  const hex = Buffer.from(value).toString('hex');
  return new RegExp([spelled, ...base64Forms(value), hex, hex.toUpperCase()].join('|'), 'g');
}
