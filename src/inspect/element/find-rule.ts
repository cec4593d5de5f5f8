import type { Root } from 'postcss';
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

/** Where each rule of some sheets begins. */
export function rulesIn(sheets: Root[]): RuleStart[] {
  const rules: RuleStart[] = [];
  for (const sheet of sheets) {
    sheet.walkRules(({ selector, source, nodes }) => {
      const { line = 0, column = 0 } = source?.start ?? {};
      const firstProperty = nodes.find((node) => node.type === 'decl')?.prop;
      rules.push({ line, column, selector: asWritten(selector), firstProperty });
    });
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
