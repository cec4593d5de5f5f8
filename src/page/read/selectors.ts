const TOKEN = /\.((?:\\[\da-f]{1,6} ?|\\.|[\w\u0080-\uffff-])+)|\\.|"(?:\\.|[^"\\])*"|::|[()[\]]|[\s>+~]+/gi;
/** This many searches of the document cost less than listing its classes. */
const FEW_SEARCHES = 20;
/** Testing this many elements one by one costs less than a search. */
const FEW_CANDIDATES = 60;
const FEW_ANCESTORS = 10;
const MAX_PARSED = 100_000;

/** The classes that a selector needs: on the element itself, on its ancestors, and on others, such as siblings. */
interface NeededClasses {
  own: string[];
  above: string[];
  beside: string[];
  /** It selects a part of an element, such as `::marker`, and so no element. */
  isPseudoElement: boolean;
}

const parsed = new Map<string, NeededClasses>();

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
 * Finds what each of many selectors matches without a search of the whole document for each. Most of a framework's ask
 * for a class that no element has, and most others for one that few have. It lasts for one reading.
 */
export class SelectorIndex {
  readonly #root: ParentNode;
  readonly #found = new Map<string, readonly Element[]>();
  #byClass: Map<string, Element[][]> | undefined;

  /** `searches` is how many selectors there are to look for. */
  constructor(root: ParentNode, searches: number) {
    this.#root = root;
    if (searches > FEW_SEARCHES) this.#byClass = elementsByClass(root);
  }

  matching(selector: string): readonly Element[] {
    const { own, above, beside, isPseudoElement } = classesOf(selector);
    const byClass = this.#byClass;
    const isAbsent = (name: string): boolean => byClass !== undefined && !byClass.has(name);
    if (isPseudoElement || own.some(isAbsent) || above.some(isAbsent) || beside.some(isAbsent)) return [];
    const found = this.#found.get(selector) ?? this.#find(selector, own, above);
    this.#found.set(selector, found);
    return found;
  }

  #find(selector: string, own: string[], above: string[]): Element[] {
    const candidates = this.#holders(own, FEW_CANDIDATES);
    const ancestors = candidates ? undefined : this.#holders(above, FEW_ANCESTORS);
    try {
      if (candidates) return candidates.filter((element) => Element.prototype.matches.call(element, selector));
      if (!ancestors) return [...this.#root.querySelectorAll(selector)];
      return [...new Set(ancestors.flatMap((box) => [...Element.prototype.querySelectorAll.call(box, selector)]))];
    } catch {
      // Some selectors are valid only in a sheet. `:is` passes over what it does not know.
      return [...this.#root.querySelectorAll(`:is(${selector})`)];
    }
  }

  /** The elements with one of these classes, if there is one that few have. */
  #holders(names: string[], few: number): Element[] | undefined {
    for (const name of names) {
      const groups = this.#byClass?.get(name);
      if (groups && groups.length <= few && groups.reduce((sum, { length }) => sum + length, 0) <= few) {
        return groups.flat();
      }
    }
    return undefined;
  }
}

function classesOf(selector: string): NeededClasses {
  const known = parsed.get(selector);
  if (known) return known;
  const classes: NeededClasses = { own: [], above: [], beside: [], isPseudoElement: false };
  let depth = 0;
  for (const [token, name] of selector.matchAll(TOKEN)) {
    if (token === '(' || token === '[') depth++;
    else if (token === ')' || token === ']') depth--;
    // A class inside brackets may be negated, or be one of several.
    else if (depth > 0) continue;
    else if (name) classes.own.push(unescaped(name).toLowerCase());
    else if (token === '::') classes.isPseudoElement = true;
    else if (/^[\s>+~]/.test(token))
      (/[+~]/.test(token) ? classes.beside : classes.above).push(...classes.own.splice(0));
  }
  if (parsed.size >= MAX_PARSED) parsed.clear();
  parsed.set(selector, classes);
  return classes;
}

function unescaped(name: string): string {
  return name.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, (_, hex, character) =>
    hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : character,
  );
}

/** By names in lower case, since a page in quirks mode matches them in any case. Elements come in groups, by attribute. */
function elementsByClass(root: ParentNode): Map<string, Element[][]> {
  const byAttribute = new Map<string, Element[]>();
  const elements = root.querySelectorAll('[class]');
  const { getAttribute } = Element.prototype;
  for (let index = 0, { length } = elements; index < length; index++) {
    const element = elements[index] as Element;
    addTo(byAttribute, getAttribute.call(element, 'class') ?? '', element);
  }
  const byClass = new Map<string, Element[][]>();
  for (const [attribute, group] of byAttribute) {
    for (const name of new Set(attribute.toLowerCase().split(/[ \t\n\f\r]+/))) addTo(byClass, name, group);
  }
  return byClass;
}

function addTo<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
