/**
 * UTF-8 with stray bytes in it, such as a log that was cut in mid-character. Each stray byte is held as a lone
 * surrogate, which no valid text has, so that it is written back as it was.
 */

/** In text read as Latin-1: a valid sequence of several bytes, or else one stray byte. */
const HIGH_BYTES =
  /(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|(?:[\xe1-\xec\xee\xef]|\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf]|[\x80-\xff]/g;
const HELD_BYTE = /([\udc80-\udcff])/u;
const HOLDER = 0xdc00;

/** Text in a code page forms valid sequences only by chance. */
export function isMostlyUtf8(bytes: Buffer): boolean {
  let balance = 0;
  for (const [sequence] of bytes.toString('latin1').matchAll(HIGH_BYTES)) balance += sequence.length > 1 ? 1 : -1;
  return balance > 0;
}

export function fromDamagedUtf8(bytes: Buffer): string {
  return bytes
    .toString('latin1')
    .replace(HIGH_BYTES, (sequence) =>
      sequence.length > 1
        ? Buffer.from(sequence, 'latin1').toString()
        : String.fromCharCode(HOLDER + sequence.charCodeAt(0)),
    );
}

export function toDamagedUtf8(text: string): Buffer {
  const pieces = text.split(HELD_BYTE);
  return Buffer.concat(
    pieces.map((piece, at) => (at % 2 ? Buffer.of(piece.charCodeAt(0) - HOLDER) : Buffer.from(piece))),
  );
}
