import { ToolFailure } from '../common/failure.js';

/** How HTML and XML, a style sheet, and a Python or Ruby script name their encoding. */
const DECLARATION =
  /^(?:\s*<(?:[\s\S]*?<)??(?:meta\b[^<>]*charset|\?xml\b[^<>]*encoding)\s*=\s*["']?|@charset ["']|(?:#.*\r?\n)?#.*coding[:=]\s*)([\w-]+)/i;
const DECLARED_WITHIN_BYTES = 1_024;

const known = new Map<string, string>();

/** The character for each byte. Throws unless every byte has one of its own, which is what makes an edit lossless. */
export function charactersOf(codePage: string): string {
  const cached = known.get(codePage);
  if (cached) return cached;
  const characters = fromCodePage(
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
    codePage,
  );
  if (new Set(characters).size !== 256) throw new RangeError(`"${codePage}" is not a full single-byte code page.`);
  known.set(codePage, characters);
  return characters;
}

export function fromCodePage(bytes: Uint8Array, codePage: string): string {
  // Without `stream`, Node 20 reads windows-1252 as Latin-1.
  return new TextDecoder(codePage).decode(bytes, { stream: true });
}

export function toCodePage(text: string, codePage: string): Buffer {
  const characters = charactersOf(codePage);
  return Buffer.from(
    Array.from(text, (character) => {
      const byte = characters.indexOf(character);
      if (byte >= 0) return byte;
      const advice = 'Nothing was changed. Write it as an escape or an entity, or ask the person to convert the file.';
      throw new ToolFailure('unencodable', `The file is in ${codePage}, which has no "${character}". ${advice}`);
    }),
  );
}

/** The single-byte code page that a file names at its start, if it does. */
export function declaredCodePage(bytes: Buffer): string | undefined {
  const label = DECLARATION.exec(bytes.toString('latin1', 0, DECLARED_WITHIN_BYTES))?.[1];
  if (!label) return undefined;
  try {
    const { encoding } = new TextDecoder(label.replace(/^latin-/i, 'latin'));
    charactersOf(encoding);
    return encoding;
  } catch {
    return undefined;
  }
}

/** Cyrillic words are runs of high bytes; Western accents stand alone among ASCII letters. */
export function guessCodePage(bytes: Buffer): string {
  let letters = 0;
  let inRuns = 0;
  bytes.forEach((byte, at) => {
    if (byte < 0xc0) return;
    letters++;
    if ((bytes[at - 1] ?? 0) >= 0xc0 && (bytes[at - 2] ?? 0) >= 0xc0) inRuns++;
  });
  return inRuns * 5 > letters ? 'windows-1251' : 'windows-1252';
}
