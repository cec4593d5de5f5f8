const NUMBER = /^-?\d+(?:[.,]\d+)?$/;
/** An emptied mask shows its template, perhaps with a country code or a zero amount. */
const EMPTY_MASK = /^[^\p{L}\p{N}]*(?:\+\d{1,3}|0(?:[.,]0+)?)?[^\p{L}\p{N}]*$/u;
/** With this many digits it is a phone number, before which a mask may put a country code. */
const PHONE_DIGITS = 7;
const MAX_COUNTRY_CODE = 3;
/** An editor may draw only the end of a text longer than this. */
const DRAWN_CHARS = 200;

/** Whether a text field's value is the text, give or take the case, spaces and punctuation that a mask adds. */
export function isFormOf(text: string, value: string): boolean {
  if (value === text) return true;
  if (text === '') return EMPTY_MASK.test(value);
  if (NUMBER.test(text)) return isSameNumber(text, value);
  if (linesOf(text).length !== linesOf(value).length) return false;
  if (isPhoneNumber(text)) return hasPhoneDigits(bare(text), bare(value));
  const symbols = /\p{L}/u.test(text) ? /[^\p{L}\p{N}\s-]/gu : /[^\p{N}\s\-./:,()]/gu;
  const isKept = (symbol: string): boolean => value.includes(symbol);
  return bare(value) === bare(text) && (text.match(symbols) ?? []).every(isKept);
}

/** Whether a rich editor holds the text's words, line for line. It may turn marks into formatting. */
export function isRichFormOf(text: string, value: string): boolean {
  const [wanted, held] = [bare(text), bare(value)];
  if (wanted === '') return value.includes(text.trim());
  if (held.length > DRAWN_CHARS && held.length < wanted.length) return wanted.endsWith(held.slice(-DRAWN_CHARS));
  return held === wanted && linesOf(text).length === linesOf(value).length;
}

/** Whether the text's lines stand in `value` as lines, among others. */
export function holdsLines(text: string, value: string): boolean {
  return linesOf(value).join('\n').includes(linesOf(text).join('\n'));
}

/** Whether text that was typed at the caret is now in the field, once. */
export function isAddedOnce(text: string, before: string, after: string): boolean {
  if (bare(text) === '') return after.includes(text.trim());
  const growth = bare(after).length - bare(before).length;
  const isDoubled = growth > bare(text).length + (/\p{L}/u.test(text) ? 0 : MAX_COUNTRY_CODE);
  return holdsLines(text, after) && !isDoubled;
}

export function isSameButForSpace(text: string, value: string): boolean {
  return text.replace(/\s/g, '') === value.replace(/\s/g, '');
}

function isPhoneNumber(text: string): boolean {
  return /^\+?[\d\s().-]+$/.test(text) && bare(text).length >= PHONE_DIGITS;
}

function hasPhoneDigits(digits: string, held: string): boolean {
  return held.endsWith(digits) && held.length - digits.length <= MAX_COUNTRY_CODE;
}

function linesOf(text: string): string[] {
  return text.split('\n').map(bare).filter(Boolean);
}

/** In a number the punctuation counts: 12.50 is not 1250, and 50 is not 0.50. */
function isSameNumber(text: string, value: string): boolean {
  const amount = Number(text.replace(',', '.'));
  const written = value.replace('−', '-').replace(/[^\d.,-]/g, '');
  // A mark before exactly three digits may set off thousands or a fraction.
  const readings = [written, written.replace(/[.,](?=\d{3}(?!\d))/g, '')].map((each) => each.replace(',', '.'));
  const digits = value.replace(/\D/g, '');
  const isExact = text.length < 16 && readings.some((reading) => reading !== '' && Number(reading) === amount);
  if (isExact || /\D/.test(text)) return isExact;
  return text.length >= PHONE_DIGITS
    ? hasPhoneDigits(text, digits)
    : digits === text && !/^\d+[.,]\d\d?$/.test(written);
}

/** Only the letters and digits. */
export function bare(written: string): string {
  return written.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
