import type { Position } from '../sources/source-map.js';

/** What Vue, Svelte and Angular add to a selector to keep it to one component. */
const SCOPING =
  /\[(?:data-v-|_ng(?:content|host)-)[^\]]*\]|:where\(\.s(?:velte)?-[\w-]+\)|\.svelte-\w+|\.s-[\w-]{12}\b/g;
/** A class of a CSS module, as Vite renames it. */
const MODULE_CLASS = /\._([\w-]+?)_[a-z\d]{5}_\d+/g;

export interface RuleStart extends Position {
  /** As the author wrote it, without white space. */
  selector: string;
  firstProperty?: string;
}

/** Where each rule of a sheet begins. For a component's file, only its `<style>` blocks count. */
export function rulesIn(source: string): RuleStart[] {
  const blank = (text: string): string => text.replace(/[^\n]/g, ' ');
  const parts = source.split(/(?<=<style\b[^>]*>)|(?=<\/style>)/);
  const css = parts.map((part, at) => (parts.length > 1 && at % 2 === 0 ? blank(part) : part)).join('');
  const rules: RuleStart[] = [];
  let line = 1;
  let column = 1;
  for (const piece of css.replace(/\/\*.*?\*\/|^\s*\/\/[^\n]*/gms, blank).split(/(?<=[{};])/)) {
    const indent = piece.slice(0, piece.length - piece.trimStart().length);
    const after = (text: string): Position => {
      const lines = text.split('\n');
      return { line: line + lines.length - 1, column: (lines.length > 1 ? 1 : column) + (lines.at(-1)?.length ?? 0) };
    };
    const last = rules.at(-1);
    if (last) last.firstProperty ??= piece.split(':', 1)[0]?.trim();
    if (piece.endsWith('{')) rules.push({ ...after(indent), selector: asWritten(piece.slice(0, -1)) });
    ({ line, column } = after(piece));
  }
  return rules;
}

/** The rule that a built sheet has at `position`, among those of its sources. Nothing unless they pair off one to one. */
export function lineOfRule(
  built: RuleStart[],
  { line, column }: Position,
  sources: RuleStart[][],
): { source: number; line: number } | undefined {
  const rule = built.findLast((each) => each.line === line && each.column <= column);
  if (!rule) return undefined;
  const hasSelector = ({ selector }: RuleStart): boolean => selector === rule.selector;
  // A library's reset can add rules with the same selector.
  for (const isLike of [
    hasSelector,
    (each: RuleStart) => hasSelector(each) && each.firstProperty === rule.firstProperty,
  ]) {
    const alike = built.filter(isLike);
    const written = sources.flatMap((rules, source) => rules.filter(isLike).map(({ line }) => ({ source, line })));
    if (written.length === alike.length) return written[alike.indexOf(rule)];
  }
  return undefined;
}

function asWritten(selector: string): string {
  return selector
    .replace(SCOPING, '')
    .replace(MODULE_CLASS, '.$1')
    .replace(/:(?:global|deep)\(([^()]*)\)/g, '$1')
    .replace(/[\s'"]/g, '');
}
