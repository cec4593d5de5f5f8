import type { FieldKind } from '../../page/protocol.js';

const NUMBER = /^-?\d+(?:[.,]\d+)?$/;
/** With this many digits it is a phone number, before which a mask may put a country code. */
const PHONE_DIGITS = 7;
/** An editor may draw only the end of a text longer than this. */
const DRAWN_CHARS = 200;

/** Whether a field's `value` is the text, give or take the case, spaces and punctuation that a mask or an editor adds. */
export function isFormOf(text: string, value: string, kind: FieldKind, isAppended: boolean): boolean {
  // An emptied editor shows its placeholder, and an emptied mask its template.
  if (text === '') return isAppended || kind === 'rich' || bare(value).length <= 1;
  if (bare(text) === '') return value.includes(text.trim());
  if (isAppended) return bare(value).includes(bare(text));
  if (kind === 'text' && NUMBER.test(text)) return isSameNumber(text, value);
  if (kind === 'rich' && bare(value).length > DRAWN_CHARS) return bare(text).includes(bare(value).slice(-DRAWN_CHARS));
  return bare(value).includes(bare(text));
}

/** In a number the punctuation counts: 12.50 is not 1250, and 50 is not 0.50. */
function isSameNumber(text: string, value: string): boolean {
  if (value === text) return true;
  const amount = Number(text.replace(',', '.'));
  const written = value.replace('−', '-').replace(/[^\d.,-]/g, '');
  // A mark before exactly three digits may set off thousands or a fraction.
  const readings = [written, written.replace(/[.,](?=\d{3}(?!\d))/g, '')].map((each) => each.replace(',', '.'));
  const digits = value.replace(/\D/g, '');
  const isExact = text.length < 16 && readings.some((reading) => reading !== '' && Number(reading) === amount);
  if (isExact || /\D/.test(text)) return isExact;
  return text.length >= PHONE_DIGITS ? digits.includes(text) : digits === text && !/^\d+[.,]\d\d?$/.test(written);
}

function bare(written: string): string {
  return written.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
}
