import { isUtf8 } from 'node:buffer';
import { ToolFailure } from '../common/failure.js';

/** A file's text with its line ends as they are, and what it takes to write it back byte for byte. */
export interface DecodedText {
  text: string;
  /** `utf-8`, `utf-16le`, `utf-16be`, or a code page such as `windows-1251`. */
  encoding: string;
  bom: boolean;
}

const SNIFFED_BYTES = 8_192;
const codePages = new Map<string, string>();

/** `undefined` for a binary file. Bytes that are not Unicode are read in `codePage`, or in a guessed one. */
export function decode(bytes: Buffer, codePage?: string): DecodedText | undefined {
  const encoding = utf16Order(bytes) ?? (isUtf8(bytes) ? 'utf-8' : (codePage ?? guessCodePage(bytes)));
  const text = toText(bytes, encoding);
  if (looksBinary(text)) return undefined;
  const bom = text.startsWith('\uFEFF');
  return { text: bom ? text.slice(1) : text, encoding, bom };
}

export function encode({ text, encoding, bom }: DecodedText): Buffer {
  const marked = bom ? `\uFEFF${text}` : text;
  if (encoding === 'utf-8') return Buffer.from(marked);
  if (encoding === 'utf-16le') return Buffer.from(marked, 'utf16le');
  if (encoding === 'utf-16be') return Buffer.from(marked, 'utf16le').swap16();
  const characters = charactersOf(encoding);
  return Buffer.from(
    Array.from(text, (character) => {
      const byte = characters.indexOf(character);
      if (byte >= 0) return byte;
      const advice = 'Nothing was changed. Write it as an escape or an entity, or ask the person to convert the file.';
      throw new ToolFailure('unencodable', `The file is in ${encoding}, which has no "${character}". ${advice}`);
    }),
  );
}

/** The character for each byte. Throws unless every byte has one of its own, which is what makes an edit lossless. */
export function charactersOf(codePage: string): string {
  const known = codePages.get(codePage);
  if (known) return known;
  const everyByte = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  // Without `stream`, Node 20 reads windows-1252 as Latin-1.
  const characters = new TextDecoder(codePage).decode(everyByte, { stream: true });
  if (new Set(characters).size !== 256) throw new RangeError(`"${codePage}" is not a full single-byte code page.`);
  codePages.set(codePage, characters);
  return characters;
}

function toText(bytes: Buffer, encoding: string): string {
  if (encoding === 'utf-8') return bytes.toString();
  if (encoding === 'utf-16le') return bytes.toString('utf16le');
  if (encoding === 'utf-16be') return Buffer.from(bytes).swap16().toString('utf16le');
  charactersOf(encoding);
  return new TextDecoder(encoding).decode(bytes, { stream: true });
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

/** Cyrillic words are runs of high bytes; Western accents stand alone among ASCII letters. */
function guessCodePage(bytes: Buffer): string {
  let letters = 0;
  let inRuns = 0;
  bytes.forEach((byte, at) => {
    if (byte < 0xc0) return;
    letters++;
    if ((bytes[at - 1] ?? 0) >= 0xc0 && (bytes[at - 2] ?? 0) >= 0xc0) inRuns++;
  });
  return inRuns * 5 > letters ? 'windows-1251' : 'windows-1252';
}

function looksBinary(text: string): boolean {
  const sample = text.slice(0, SNIFFED_BYTES);
  const controls = sample.match(/(?![\s\u0080-\u009f])\p{Cc}(?!\[)/gu)?.length ?? 0;
  return text.includes('\0') || controls > 2 + sample.length / 20;
}
