import type { StyleFacts } from '../../page/calls/inspect.js';
import { isInherited, physicalOf } from './css-properties.js';
import type { CssRule, MatchedStyles } from './style-sheets.js';

type CssStyle = CssRule['style'];

/** A block of declarations that applies to the element, or to one of its ancestors. */
export interface StyleBlock {
  selector: string;
  rule?: CssRule;
  style: CssStyle;
  /** 0 for the element itself, 1 for its parent, and so on. */
  depth: number;
  isBrowserDefault: boolean;
  /** Which cascade layer it is in, counted from the weakest. */
  layer: number;
}

export interface Declaration {
  block: StyleBlock;
  name: string;
  value: string;
  isImportant: boolean;
  /** False for a value that the browser does not understand, and so ignores. */
  isValid: boolean;
}

/** The blocks of the element and its ancestors, each element's from the weakest to the strongest. */
export function blocksOf(matched: MatchedStyles): StyleBlock[] {
  return [matched, ...(matched.inherited ?? [])].flatMap(({ matchedCSSRules = [], inlineStyle }, depth) => {
    const layerOf = ({ layers = [], originTreeScopeNodeId }: CssRule): string =>
      `${originTreeScopeNodeId} ${layers.map(({ text, range }) => text || range?.startLine).join()}`;
    const layers = matchedCSSRules.map(({ rule }) => layerOf(rule));
    const blocks: StyleBlock[] = matchedCSSRules.map(({ rule, matchingSelectors }) => ({
      selector: selectorOf(rule, matchingSelectors),
      rule,
      style: rule.style,
      depth,
      isBrowserDefault: rule.origin === 'user-agent',
      layer: layers.lastIndexOf(layerOf(rule)),
    }));
    const own = (selector: string, style: CssStyle | undefined): StyleBlock[] =>
      style?.cssProperties.length ? [{ selector, style, depth, isBrowserDefault: false, layer: -1 }] : [];
    return [
      ...blocks.filter(({ isBrowserDefault }) => isBrowserDefault),
      ...own('an HTML attribute', depth === 0 ? matched.attributesStyle : undefined),
      ...blocks.filter(({ isBrowserDefault }) => !isBrowserDefault),
      ...own('the style attribute', inlineStyle),
    ];
  });
}

/** What a block declares, as it was written. The browser lists the longhands again after those, with no range. */
export function declarationsOf(block: StyleBlock): Declaration[] {
  const all = block.style.cssProperties.filter(({ disabled }) => !disabled);
  const written = all.filter(({ range }) => range);
  return (written.length > 0 ? written : all).map(({ name, value, important = false, parsedOk = true }) => ({
    block,
    name: name.startsWith('--') ? name : name.toLowerCase(),
    value: value.replace(/\s*!\s*important$/i, ''),
    isImportant: important,
    isValid: parsedOk,
  }));
}

/** The declarations that compete for a longhand: the winner first, and those that are invalid last. */
export function cascadeOf(
  longhand: string,
  declarations: Declaration[],
  { longhands, computed }: StyleFacts,
): Declaration[] {
  const physical = (name: string): string => physicalOf(name, computed.direction, computed['writing-mode']);
  const wanted = physical(longhand);
  const sets = ({ name }: Declaration): boolean =>
    name === 'all'
      ? !/^--|^direction$/.test(wanted)
      : (longhands[name] ?? []).some((each) => physical(each) === wanted);
  const competing = declarations.filter(sets);
  // An element with a value of its own inherits nothing, unless that value says so.
  const isFinal = (depth: number): boolean => {
    const winner = strongestFirst(competing.filter((each) => each.block.depth === depth && each.isValid))[0];
    return winner ? winner.value !== 'inherit' : !isInherited(wanted);
  };
  const deepest = Math.max(0, ...competing.map(({ block }) => block.depth));
  let last = 0;
  while (last < deepest && !isFinal(last)) last++;
  return strongestFirst(competing.filter(({ block, isValid }) => block.depth <= (isValid ? last : 0)));
}

/** Among important declarations the browser's come first, and the order of layers is reversed. */
function strongestFirst(declarations: Declaration[]): Declaration[] {
  const importance = ({ isImportant, block }: Declaration): number =>
    isImportant ? (block.isBrowserDefault ? 2 : 1) : 0;
  return declarations
    .toReversed()
    .sort(
      (a, b) =>
        Number(b.isValid) - Number(a.isValid) ||
        a.block.depth - b.block.depth ||
        importance(b) - importance(a) ||
        (a.isImportant ? a.block.layer - b.block.layer : 0),
    );
}

function selectorOf(
  { selectorList, nestingSelectors = [], media = [], containerQueries = [], layers = [] }: CssRule,
  matching: number[],
): string {
  const own = matching.map((at) => selectorList.selectors[at]?.text).join(', ') || selectorList.text;
  const conditions = [
    ...layers.map(({ text }) => `@layer ${text}`.trim()),
    ...media.map(({ text }) => `@media ${text}`),
    ...containerQueries.map(({ text }) => `@container ${text}`),
  ];
  const nested = nestingSelectors.reduce(
    (inner, outer) => (inner.includes('&') ? inner.replaceAll('&', () => outer) : `${outer} ${inner}`),
    own,
  );
  return conditions.length > 0 ? `${nested} in ${conditions.join(' ')}` : nested;
}
