/** How many lines on each side may be needed to tell like lines apart. */
const MAX_CONTEXT = 8;

/** The number that line `line` of `before` has in `after`, by its text and that around it. Nothing if it is unclear. */
export function findLine(before: string[], line: number, after: string[]): number | undefined {
  const text = before[line - 1]?.trim();
  if (!text) return undefined;
  const hasSame = (at: number, offset: number): boolean => before[line - 1 + offset] === after[at + offset];
  let candidates = after.flatMap((each, at) => (each.includes(text) ? at : []));
  for (let distance = 1; distance <= MAX_CONTEXT && candidates.length > 1; distance++) {
    candidates = candidates.filter((at) => hasSame(at, -distance) && hasSame(at, distance));
  }
  if (candidates.includes(line - 1)) return line;
  return candidates.length === 1 ? (candidates[0] ?? 0) + 1 : undefined;
}
