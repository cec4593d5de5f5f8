import { diffArrays } from 'diff';

const DIFF_DEADLINE_MS = 2_000;

/** The text as the model sees it. A lone CR ends a line only in a file that has no LF. */
export function withLf(text: string): string {
  return text.replaceAll(text.includes('\n') ? '\r\n' : '\r', '\n');
}

/** Gives `edited`, which has LF alone, the line ends of `original`. Where those are mixed, each line keeps its own. */
export function restoreLineEnds(original: string, edited: string): string {
  const ends = original.match(original.includes('\n') ? /\r?\n/g : /\r/g) ?? [];
  const crlf = ends.filter((end) => end === '\r\n').length;
  if (crlf === 0 || crlf === ends.length) return edited.replaceAll('\n', ends[0] ?? '\n');

  const usual = crlf * 2 > ends.length ? '\r\n' : '\n';
  const lines = edited.split('\n');
  const inPlace = [{ added: false, removed: false, count: lines.length }];
  const changes = diffArrays(withLf(original).split('\n'), lines, { timeout: DIFF_DEADLINE_MS }) ?? inPlace;
  const restored: string[] = [];
  let next = 0;
  let replaced: string[] = [];
  for (const { added, removed, count } of changes) {
    const own = added ? replaced : ends.slice(next, next + count);
    if (!added) next += count;
    replaced = removed ? own : [];
    if (!removed) for (let line = 0; line < count; line++) restored.push(own[line] ?? own.at(-1) ?? usual);
  }
  return lines.map((line, index) => (index < lines.length - 1 ? line + (restored[index] ?? usual) : line)).join('');
}
