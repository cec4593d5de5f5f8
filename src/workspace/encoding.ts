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

/** Below this the detector has seen too little text to be trusted with a rare encoding. */
const MIN_CONFIDENCE = 0.2;

/** `undefined` for a binary file. Bytes that are not Unicode are read in `codePage`, or else as the detector guesses. */
export async function decode(bytes: Buffer, codePage?: string): Promise<DecodedText | undefined> {
  const detected = isUtf8(bytes) && !bytes.includes(0) ? 'utf-8' : await detectEncoding(bytes);
  if (!detected) return undefined;
  const isUnicode = detected.startsWith('utf-');
  const encoding = isUnicode ? detected : (codePage ?? detected);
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
  const { encoding, confidence } = detect(bytes);
  if (encoding === null) return undefined;
  const name = encoding.toLowerCase();
  const sure = confidence >= MIN_CONFIDENCE ? name : undefined;
  if (sure?.startsWith('utf-16')) return sure.endsWith('be') || bytes[0] === 0xfe ? 'utf-16be' : 'utf-16le';
  if (sure?.startsWith('utf-8') || hasOnlyStrayBytes(bytes)) return 'utf-8';
  if (sure && iconv.encodingExists(sure)) return sure;
  return /1251|cyrillic/.test(name) ? 'windows-1251' : 'windows-1252';
}

/** The detector gives up on UTF-8 at its first bad byte, as in a log that was cut and continued. */
function hasOnlyStrayBytes(bytes: Buffer): boolean {
  const nonAscii = bytes.toString().replace(/\p{ASCII}+/gu, '');
  return nonAscii.replaceAll('\uFFFD', '').length * 2 > nonAscii.length;
}
