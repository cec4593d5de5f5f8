const MAX_LINES = 5;
/** Our marks of a gap. A page's own text never starts a line so, and a cover hides nothing from a reading. */
const GAP = /^\s*… (?!the page is behind)/;
const UNREAD_FRAME = /^\s*iframe\b.* \((?:not read: too many frames|not responding|still loading)\)$/;
/** What a PDF's reader could not get comes between its heading and its first page. */
const PDF_PROBLEMS = /^# PDF(?:, \d+ pages?)?\n((?:(?!## Page ).+\n?)+)/;

/** The lines by which a reading says what it left out. A search of it has not covered those parts. */
export function unreadParts(snapshot: string): string[] {
  const problems = PDF_PROBLEMS.exec(snapshot)?.[1]?.trim().split('\n') ?? [];
  const gaps = snapshot.split('\n').flatMap((line) => (GAP.test(line) || UNREAD_FRAME.test(line) ? line.trim() : []));
  return [...new Set([...problems, ...gaps])].slice(0, MAX_LINES);
}

export const NOT_SEARCHED = 'The page could be read only in part, as noted below. The rest was not searched.';
