const STRING = /"(?:\\.|[^"\\])*"/g;
const CLASS = /\.((?:\\[^\da-f]|[\w-])+)(?=[\s.:#[>+~]|$)/gi;

/** The selectors of a list. */
export function splitList(list: string): string[] {
  if (!list.includes(',')) return [list];
  const cuts = [-1];
  let depth = 0;
  for (const { 0: token, index } of list.matchAll(/\\.|"(?:\\.|[^"\\])*"|[(),]/g)) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (token === ',' && depth === 0) cuts.push(index);
  }
  return cuts.map((cut, at) => list.slice(cut + 1, cuts[at + 1]).trim());
}

/**
 * A test that rules out selectors which ask for a class that no element has. Most of a framework's do, and each would
 * cost a search of the whole document.
 */
export function liveSelectorTest(root: ParentNode): (selector: string) => boolean {
  let present: Set<string> | undefined;
  return (selector) => {
    // A class inside brackets may be negated, or be one of several.
    const [outside = ''] = selector.replace(STRING, '').split('(', 1);
    for (const [, name = ''] of outside.replaceAll('\\.', '\\\0').matchAll(CLASS)) {
      present ??= classesIn(root);
      if (!present.has(name.replaceAll('\0', '.').replace(/\\(.)/g, '$1').toLowerCase())) return false;
    }
    return true;
  };
}

/** The elements that match any of the selectors. `:is` passes over those that match no element, such as `::marker`. */
export function selectAll(root: ParentNode, selectors: readonly string[]): Iterable<Element> {
  return selectors.length > 0 ? root.querySelectorAll(`:is(${selectors.join()})`) : [];
}

/** In lower case, since a page in quirks mode matches them in any case. */
function classesIn(root: ParentNode): Set<string> {
  const lists = new Set<string | null>();
  const elements = root.querySelectorAll('[class]');
  const { getAttribute } = Element.prototype;
  for (let index = 0, { length } = elements; index < length; index++) {
    lists.add(getAttribute.call(elements[index], 'class'));
  }
  return new Set(
    [...lists]
      .join(' ')
      .toLowerCase()
      .split(/[ \t\n\f\r]+/),
  );
}
