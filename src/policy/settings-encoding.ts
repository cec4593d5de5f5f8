/** By the byte order mark or, without one, by the zero half of the first character, which in JSON is ASCII. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  return 'utf-8';
}

/** A UTF-16 file that the caller read as UTF-8 survives only if it was all ASCII. */
function repairUtf16(text: string): string {
  const body = text.replace(/^\ufffd{2}/, '');
  const repaired = body.replaceAll('\0', '');
  if (repaired.length * 2 === body.length && !repaired.includes('\ufffd')) return repaired;
  throw new SyntaxError("Invalid settings: this looks like UTF-16 that was read as UTF-8. Pass the file's bytes.");
}

export function decodeSettings(contents: string | Uint8Array): string {
  if (typeof contents !== 'string' && !ArrayBuffer.isView(contents)) {
    throw new TypeError('parseSettings takes the text or the bytes of a settings.json file.');
  }
  const text = typeof contents === 'string' ? contents : new TextDecoder(encodingOf(contents)).decode(contents);
  const isMisread = /^(\ufffd{2})?.?\0/s.test(text);
  // Editors accept a byte order mark, and the no-break spaces that come with text pasted from a web page.
  return (isMisread ? repairUtf16(text) : text).replace(/[\ufeff\p{Zs}]/gu, ' ');
}
