import { z } from 'zod';

/** A control as a flow names it: as a snapshot does, and among several of one name by a line near it or by its place. */
const savedControl = z.object({ control: z.string(), near: z.string().optional(), nth: z.int().optional() });
type SavedControl = z.output<typeof savedControl>;

interface Found {
  control: string;
  ref: string;
  line: number;
}

const CONTROL = /\b([a-z]+(?: "(?:\\.|[^"\\])*")?) \[(e\d+)\]/g;
const LINES_ABOVE = 6;

export function withoutRefs(text: string): string {
  return text.replace(/ ?\[e\d+\]/g, '');
}

/** It has both ways to tell a control from others of its name. {@link locatedBy} keeps one. */
export function describeRef(snapshot: string, ref: string): SavedControl | undefined {
  const own = `e${/\d+/.exec(ref)?.[0]}`;
  const end = snapshot.indexOf(`[${own}]`);
  const line = snapshot.slice(snapshot.lastIndexOf('\n', end) + 1, end + own.length + 2);
  const control = parse(line).controls.find((each) => each.ref === own)?.control;
  if (!control) return undefined;
  // This follows every action, and a long page takes a while to parse.
  if (snapshot.indexOf(`${control} [e`) === snapshot.lastIndexOf(`${control} [e`)) return { control };
  const { lines, controls } = parse(snapshot);
  const found = controls.find((each) => each.ref === own) as Found;
  const sameName = controls.filter((each) => each.control === control);
  if (sameName.length === 1) return { control };
  const near = lines
    .slice(Math.max(found.line - LINES_ABOVE, 0), found.line + 1)
    .findLast((line) => nearest(sameName, lines, line) === found && lines.indexOf(line) === lines.lastIndexOf(line));
  return { control, near, nth: sameName.indexOf(found) };
}

export function locatedBy(way: 'near' | 'nth', { control, near, nth }: SavedControl): SavedControl {
  return way === 'near' && near !== undefined ? { control, near } : { control, ...(nth !== undefined && { nth }) };
}

export function findRef(snapshot: string, { control, near, nth }: SavedControl): string | undefined {
  const { lines, controls } = parse(snapshot);
  const sameName = controls.filter((each) => each.control === control);
  if (near !== undefined) {
    // A row that the flow has made may show another time or id in each run.
    const alike = lines.filter((line) => withoutNumbers(line) === withoutNumbers(near));
    return nearest(sameName, lines, alike.length === 1 ? (alike[0] ?? near) : near)?.ref;
  }
  return (nth === undefined && sameName.length > 1 ? undefined : sameName[nth ?? 0])?.ref;
}

/** A copy of a call's arguments, with each ref in it replaced. */
export function mapRefs(args: object, replace: (ref: unknown) => unknown): Record<string, unknown> {
  const mapValue = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(mapValue);
    return typeof value === 'object' && value !== null ? mapRefs(value, replace) : value;
  };
  const given = Object.entries(args).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    given.map(([key, value]) => [key, /^ref$|Ref$/.test(key) ? replace(value) : mapValue(value)]),
  );
}

export function asSavedControl(value: unknown): SavedControl {
  return savedControl.safeParse(value).data ?? { control: String(value) };
}

/** The first of them on or below that line, unless it is too far below to belong to it. */
function nearest(sameName: Found[], lines: string[], near: string): Found | undefined {
  const at = lines.indexOf(near);
  return at < 0 ? undefined : sameName.find(({ line }) => line >= at && line - at <= LINES_ABOVE);
}

function withoutNumbers(line: string): string {
  return line.replace(/[\w-]*\d[\w-]*(?:\s[AP]M)?/g, '0');
}

function parse(snapshot: string): { lines: string[]; controls: Found[] } {
  const lines = snapshot.split('\n');
  const controls = lines.flatMap((text, line) =>
    [...text.matchAll(CONTROL)].map(([, control = '', ref = '']) => ({ control, ref, line })),
  );
  return { lines: lines.map((line) => withoutRefs(line).trim()), controls };
}
