import { isAscii, isUtf8 } from 'node:buffer';
import { declaredCodePage, fromCodePage, guessCodePage, toCodePage } from './code-pages.js';
import { fromDamagedUtf8, isMostlyUtf8, toDamagedUtf8 } from './damaged-utf8.js';

/** A file's text with its line ends as they are, and what it takes to write it back byte for byte. */
export interface DecodedText {
  text: string;
  /** `utf-8`, `utf-16le`, `utf-16be`, or a code page such as `windows-1251`. */
  encoding: string;
  bom: boolean;
  isGuess: boolean;
}

const SNIFFED_BYTES = 8_192;

/** `undefined` for a binary file. Bytes that are not Unicode, and do not say what they are, are read in `codePage`. */
export function decode(bytes: Buffer, codePage?: string): DecodedText | undefined {
  const order = utf16Order(bytes);
  if (!order && bytes.includes(0)) return undefined;
  const stated = order ?? byteEncoding(bytes) ?? codePage;
  const encoding = stated ?? guessCodePage(bytes);
  const text = toText(bytes, encoding);
  if (looksBinary(text)) return undefined;
  const bom = text.startsWith('\uFEFF');
  return { text: bom ? text.slice(1) : text, encoding, bom, isGuess: !stated };
}

export function encode({ text, encoding, bom }: DecodedText): Buffer {
  const marked = bom ? `\uFEFF${text}` : text;
  if (encoding === 'utf-8') return marked.isWellFormed() ? Buffer.from(marked) : toDamagedUtf8(marked);
  if (encoding === 'utf-16le') return Buffer.from(marked, 'utf16le');
  if (encoding === 'utf-16be') return Buffer.from(marked, 'utf16le').swap16();
  return toCodePage(text, encoding);
}

function toText(bytes: Buffer, encoding: string): string {
  if (encoding === 'utf-8') return isUtf8(bytes) ? bytes.toString() : fromDamagedUtf8(bytes);
  if (encoding === 'utf-16le') return bytes.toString('utf16le');
  if (encoding === 'utf-16be') return Buffer.from(bytes).swap16().toString('utf16le');
  return fromCodePage(bytes, encoding);
}

/** What the bytes show counts for more than what the file declares, which may be left over from a conversion. */
function byteEncoding(bytes: Buffer): string | undefined {
  if (isAscii(bytes)) return declaredCodePage(bytes) ?? 'utf-8';
  return isUtf8(bytes) || isMostlyUtf8(bytes) ? 'utf-8' : declaredCodePage(bytes);
}

function utf16Order(bytes: Buffer): string | undefined {
  if (bytes.length < 2 || bytes.length % 2 === 1) return undefined;
  if (bytes.readUInt16LE() === 0xfeff) return 'utf-16le';
  if (bytes.readUInt16BE() === 0xfeff) return 'utf-16be';
  // With no mark, it shows in the high bytes: 0 for Latin text, 4 for Cyrillic.
  const sample = bytes.subarray(0, SNIFFED_BYTES);
  if (!sample.includes(0)) return undefined;
  const high = (offset: number): number => sample.filter((byte, at) => at % 2 === offset && byte <= 4).length;
  if (high(1) > sample.length * 0.4) return 'utf-16le';
  return high(0) > sample.length * 0.4 ? 'utf-16be' : undefined;
}

function looksBinary(text: string): boolean {
  const sample = text.slice(0, SNIFFED_BYTES);
  const controls = sample.match(/(?![\s\u0080-\u009f])\p{Cc}(?!\[)/gu)?.length ?? 0;
  return text.includes('\0') || controls > 2 + sample.length / 20;
}
