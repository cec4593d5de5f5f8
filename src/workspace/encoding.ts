import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { ToolFailure } from '../common/failure.js';

/** A file's text with its line ends as they are, and what it takes to write it back. */
export interface DecodedText {
  text: string;
  /** `utf-8`, `utf-16le`, `utf-16be`, or a legacy encoding such as `windows-1251`. */
  encoding: string;
  bom: boolean;
  isGuess: boolean;
}

/** Below this the detector has seen too little, and the file is read as a browser would read it. */
const MIN_CONFIDENCE = 0.1;

/** `undefined` for a binary file. Bytes that are not Unicode are read in `codePage`, or else as the detector guesses. */
export async function decode(bytes: Buffer, codePage?: string): Promise<DecodedText | undefined> {
  const detected = isUtf8(bytes) && !bytes.includes(0) ? 'utf-8' : await detectEncoding(bytes);
  if (!detected) return undefined;
  const isUnicode = detected.startsWith('utf-');
  const encoding = isUnicode ? detected : (codePage ?? detected);
  if (!iconv.encodingExists(encoding)) return undefined;
  const text = iconv.decode(bytes, encoding, { stripBOM: false });
  if (text.includes('\0')) return undefined;
  const bom = text.startsWith('\uFEFF');
  return { text: bom ? text.slice(1) : text, encoding, bom, isGuess: !isUnicode && !codePage };
}

/** Throws if the encoding lacks one of the characters. */
export function encode({ text, encoding, bom }: DecodedText): Buffer {
  const marked = bom ? `\uFEFF${text}` : text;
  const bytes = iconv.encode(marked, encoding);
  const written = iconv.decode(bytes, encoding, { stripBOM: false });
  if (written === marked) return bytes;
  const lost = [...marked].find((character) => !written.includes(character)) ?? '';
  const advice = 'Nothing was changed. Write it as an escape or an entity, or ask the person to convert the file.';
  throw new ToolFailure('unencodable', `The file is in ${encoding}, which has no "${lost}". ${advice}`);
}

/**
 * The text in which to make an edit, so that the bytes around it stay. That is the file's text, unless some bytes were
 * not valid: then it has a character for each byte, and `from` puts the model's text into the same form.
 */
export function editable(file: DecodedText & { bytes: Buffer }): {
  text: string;
  from(text: string): string;
  toBytes(text: string): Buffer;
} {
  const { bytes, encoding, bom } = file;
  if (iconv.encode(bom ? `\uFEFF${file.text}` : file.text, encoding).equals(bytes)) {
    return { text: file.text, from: (text) => text, toBytes: (text) => encode({ ...file, text }) };
  }
  return {
    text: bytes.toString('latin1'),
    from: (text) => encode({ ...file, text, bom: false }).toString('latin1'),
    toBytes: (text) => Buffer.from(text, 'latin1'),
  };
}

/** The name under which a host's `codePage` is used. Throws on one that is unknown, or has characters of several bytes. */
export function checkCodePage(label: string): string {
  const name = iconv.encodingExists(label) ? label : new TextDecoder(label).encoding.replace(/^x-/, '');
  const everyByte = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  if (name.startsWith('utf') || iconv.decode(everyByte, name).length !== 256) {
    throw new RangeError(`"${label}" is not a single-byte code page.`);
  }
  return name;
}

async function detectEncoding(bytes: Buffer): Promise<string | undefined> {
  const { detect } = await import('jschardet');
  // Mac Cyrillic has the same lower-case letters as Windows-1251, which is far more common.
  const { encoding, confidence } = detect(bytes, { excludeEncodings: ['mac-cyrillic'] });
  if (!encoding) return undefined;
  const name = confidence < MIN_CONFIDENCE ? 'windows-1252' : encoding.toLowerCase();
  // The byte order is part of the name, so that the file is written back as it was.
  if (name.startsWith('utf-16')) return name.endsWith('be') || bytes[0] === 0xfe ? 'utf-16be' : 'utf-16le';
  return name.replace(/-sig$/, '');
}
