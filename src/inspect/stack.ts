import { count } from '../common/text.js';
import { markOf, positionOf, type SourcePlace } from './sources/place.js';
import type { Moment, ScriptPosition, SourceResolver } from './sources/source-resolver.js';

/** A path may hold brackets, as in `app/(shop)/page.tsx`, so the name ends at the first ` (`. */
const FRAME = /^\s+at (?:(.{1,300}?) \((\S.*):(\d+):(\d+)\)|(?:async )?(\S+):(\d+):(\d+))$/;
const MAX_FRAME_CHARS = 4000;
const MAX_MAPPED_FRAMES = 50;
const QUOTED_FRAMES = 2;

interface StackFrame extends ScriptPosition {
  name: string;
}

function parseFrame(text: string): StackFrame | undefined {
  const match = text.length < MAX_FRAME_CHARS ? FRAME.exec(text) : null;
  if (!match) return undefined;
  const [url = '', line, column] = match[2] ? match.slice(2) : match.slice(5);
  return { name: match[1] ?? '', url, line: Number(line), column: Number(column) };
}

export function framesIn(text: string): StackFrame[] {
  return text.split('\n').flatMap((line) => parseFrame(line) ?? []);
}

/** `text` with each stack frame at its place in the source and runs of library frames folded, and those places. */
export async function mapStack(
  text: string,
  sources: SourceResolver,
  moment: Moment,
): Promise<{ text: string; places: SourcePlace[] }> {
  let frames = 0;
  const parts = await Promise.all(
    text.split('\n').map(async (line) => {
      const frame = frames < MAX_MAPPED_FRAMES ? parseFrame(line) : undefined;
      if (frame) frames++;
      return { line, name: frame?.name, place: frame && (await sources.placeOf(frame, moment)) };
    }),
  );
  const lines: string[] = [];
  let libraries: string[] = [];
  let quotes = 0;
  for (const [at, { line, name, place }] of parts.entries()) {
    if (place?.status === 'library') {
      libraries.push(place.file);
      if (parts[at + 1]?.place?.status === 'library') continue;
      lines.push(`    … ${count(libraries.length, 'frame')} in ${[...new Set(libraries)].join(', ')}`);
      libraries = [];
    } else if (place) {
      const code = place.code && quotes++ < QUOTED_FRAMES ? ` | ${place.code}` : '';
      lines.push(`    at ${name ? `${name} (${positionOf(place)})` : positionOf(place)}${markOf(place)}${code}`);
    } else lines.push(line);
  }
  return { text: lines.join('\n'), places: parts.flatMap(({ place }) => place ?? []) };
}
