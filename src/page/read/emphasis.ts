import { groupBy } from '../../common/group-by.js';
import type { Color } from '../checks/colors.js';
import { hasClassWord, namesCurrent, namesStripe } from '../vocabulary.js';
import { childrenOf, hasOwnText } from './child-elements.js';
import { CONTROL_ROLES, VALUE_ROLES } from './roles.js';
import type { StyleInfo } from './style-info.js';

/** Fewer have no usual look. More cost too much to compare at each reading. */
const MIN_ITEMS = 3;
const MAX_ITEMS = 200;
/** What is longer is a passage, and no item. */
const MAX_ITEM_CHARS = 2000;
const MAX_PARTS = 16;
const DAYS_IN_ROW = 5;
/** Less than this, of 255, is a tinted grey. */
const MIN_CHROMA = 40;
const TELLS_ITS_STATE =
  ':is([aria-selected=true],[aria-pressed=true],[aria-checked=true],[aria-current]:not([aria-current=false]),[aria-expanded=true],[aria-disabled=true],:disabled,input[type=radio]:checked)';
const COLORING = /(?:color|background|font|border|opacity)[\w-]*:[^;]*/g;

export type Emphasis = 'bold' | 'highlighted' | 'dimmed';

interface Item {
  element: Element;
  /** The item, and the only children that it wraps. */
  shell: Element[];
  /** The style of the innermost of those. */
  inner: StyleInfo;
  /** The styles of its texts. */
  texts: StyleInfo[];
  bolds: Element[];
}

/** Among like siblings, those that only their style sets apart: unread mail in bold, or the active button by its colour. */
export function emphasisAmong(parent: Element, info: StyleInfo): Map<Element, Emphasis> | undefined {
  const count = parent.childElementCount;
  // One of two tabs is always the open one.
  const fewest = info.role === 'tablist' ? 2 : MIN_ITEMS;
  if (count < fewest || count > MAX_ITEMS || info.shadowRoot || info.role === 'row' || info.tag === 'p')
    return undefined;
  const items = likeItems(parent, info, fewest);
  if (items.length < fewest) return undefined;

  const marks = new Map<Element, Emphasis>();
  const usual = Math.min(...items.map(({ bolds }) => bolds.length));
  const isAllBold = items.every(({ bolds, texts }) => bolds.length === texts.length);
  for (const { element, bolds, texts } of isAllBold ? [] : items) {
    // In a row of days, it is one day that is chosen.
    const cell = bolds.length === 1 && texts.length >= DAYS_IN_ROW && bolds[0]?.closest('td,[role=gridcell]');
    if (bolds.length > usual) marks.set(cell && element.contains(cell) ? cell : element, 'bold');
  }
  const [odd, emphasis] = oddColors(items, info) ?? [[]];
  for (const { element } of odd) if (emphasis && marks.get(element) !== 'bold') marks.set(element, emphasis);
  for (const { element, shell } of items) {
    if (marks.has(element) && shell.some((part) => part.matches(`${TELLS_ITS_STATE},:has(> ${TELLS_ITS_STATE})`)))
      marks.delete(element);
  }
  return marks.size > 0 ? marks : undefined;
}

/** The children that are of the same kind as the second, if that is a control, a row or an item of a list. */
function likeItems(parent: Element, info: StyleInfo, fewest: number): Item[] {
  const model = parent.firstElementChild?.nextElementSibling;
  if (!model || model instanceof HTMLFormElement) return [];
  const { tag, role, cursor } = info.peek(model);
  const isKnownItem = role === 'row' || role === 'listitem' || (CONTROL_ROLES.has(role) && !VALUE_ROLES.has(role));
  if (!isKnownItem && tag !== 'div' && tag !== 'span' && tag !== 'article') return [];
  const isPointedAt = cursor === 'pointer' && info.cursor !== 'pointer';
  if (tag === 'span' && !isKnownItem && !isPointedAt) return [];
  if (hasOwnText(parent) || model.textContent.length > MAX_ITEM_CHARS) return [];
  const [kind] = model.classList;
  const isAlike = (other: Element): boolean =>
    isKnownItem ||
    isPointedAt ||
    (tag !== 'span' &&
      other.childElementCount === model.childElementCount &&
      (kind ? other.classList.contains(kind) : model.childElementCount > 1));
  const children = childrenOf(parent).filter(
    (other) => other.localName === tag && other.role === model.role && isAlike(other),
  );
  if (children.length < fewest) return [];
  return children.flatMap((element) => itemOf(element, info.of(element)) ?? []);
}

function itemOf(element: Element, info: StyleInfo): Item | undefined {
  if (info.box === 'none' || (info.role === 'row' && !element.querySelector('td,[role=cell],[role=gridcell]')))
    return undefined;
  const item: Item = { element, shell: [], inner: info, texts: [], bolds: [] };
  let parts = 0;
  const visit = (part: Element, style: StyleInfo, isShell: boolean): void => {
    if (
      style.box === 'none' ||
      style.role === 'heading' ||
      style.tag === 'ul' ||
      (part instanceof HTMLLabelElement && part.control?.matches(':read-write,select,[type=file]')) ||
      style.tag === 'svg' ||
      ++parts > MAX_PARTS
    )
      return;
    if (isShell) item.shell.push(part);
    if (isShell && (style.box !== 'inline' || style.role === 'link')) item.inner = style;
    if (hasOwnText(part)) {
      item.texts.push(style);
      if (style.isBold) item.bolds.push(part);
    } else
      for (const child of childrenOf(part))
        if (!(child instanceof HTMLFormElement)) visit(child, style.of(child), isShell && part.childElementCount === 1);
  };
  visit(element, info, true);
  return parts > 0 ? item : undefined;
}

/** The few items that have other colours than all the rest. */
function oddColors(items: Item[], outer: StyleInfo): [Item[], Emphasis] | undefined {
  const colorsOf = ({ inner, texts }: Item): string =>
    `${inner.surface} ${texts.every(({ color }) => color.join() === texts[0]?.color.join()) ? texts[0]?.color.join() : ''}`;
  const isPlain = (item: Item): boolean => item.texts.length > 0;
  const inkMatters = items.every((item) => isPlain(item) && !colorsOf(item).endsWith(' '));
  const keyOf = (item: Item): string => (inkMatters ? colorsOf(item) : item.inner.surface);
  if (items.every((item) => keyOf(item) === keyOf(items[0] as Item))) return undefined;

  // Stripes, the pointer and the focus colour an item with no change to its markup.
  const kinds = [...groupBy(items, markupOf).values()];
  const isAtRest = ({ element }: Item): boolean => !element.matches(':hover,:focus-within');
  const hasUsualMarkup = kinds.some(({ length }) => length > 1);
  const judged = kinds.flatMap((kind) => {
    const sample = kind.find(isAtRest) ?? (hasUsualMarkup ? kind[0] : undefined);
    const infos = new Set(kind.filter(isAtRest).map(keyOf));
    return sample ? { kind, sample, infos: infos.size > 0 ? infos : new Set([keyOf(sample)]) } : [];
  });
  const sizeOf = (group: typeof judged): number => group.reduce((sum, { kind }) => sum + kind.length, 0);
  const [largest] = [...groupBy(judged, ({ sample }) => keyOf(sample)).values()].sort((a, b) => sizeOf(b) - sizeOf(a));
  const usual = new Set(largest?.flatMap(({ infos }) => [...infos]));
  const others = judged.filter(({ sample }) => !usual.has(keyOf(sample)));
  const [model, odd] = [largest?.[0]?.sample, others[0]?.sample];
  const isOneLook = others.every(({ sample }) => odd && keyOf(sample) === keyOf(odd));
  const isPair = items.length === 2;
  if (!model || !odd || !isOneLook || (2 * sizeOf(others) >= sizeOf(judged) && !isPair)) return undefined;
  const backdrop = outer.paint.backdrop ?? backdropFor(model);
  const isHeavier = standsOut(odd, model, backdrop);
  if (isPair) return [[isHeavier ? odd : model], 'highlighted'];
  return [others.flatMap(({ kind }) => kind), isHeavier ? 'highlighted' : 'dimmed'];
}

/** Over a picture or a gradient, light text is taken to stand on something dark. */
function backdropFor({ texts: [text] }: Item): Color {
  return text && Math.min(...text.color.slice(0, 3)) > 127 ? [0, 0, 0, 1] : [255, 255, 255, 1];
}

function markupOf({ shell }: Item): string {
  const traitsOf = (part: Element): string[] => [
    ...[...part.classList].filter((name) => !namesStripe(name)),
    ...(part.getAttribute('style')?.match(COLORING) ?? []),
    ...[...part.attributes].flatMap(({ name, value }) =>
      name.startsWith('data-') && /^[a-z]{0,8}$/.test(value) ? `${name}=${value}` : [],
    ),
  ];
  return shell.flatMap(traitsOf).join(' ');
}

/**
 * Whether an item draws the eye more than another: by its class, else by its background, else by its text. An open tab
 * is often plain dark text among coloured links, so only a loss of both contrast and colour is fainter.
 */
function standsOut(item: Item, other: Item, backdrop: Color): boolean {
  const [isNamed, isOtherNamed] = [item, other].map(({ shell }) =>
    shell.some((part) => hasClassWord(part, namesCurrent)),
  );
  if (isNamed !== isOtherNamed) return !!isNamed;
  const [own, usual] = [lookOf(item, backdrop), lookOf(other, backdrop)];
  if (own.opacity !== usual.opacity) return own.opacity > usual.opacity;
  if (own.fill !== usual.fill) return own.fill > usual.fill;
  return own.contrast >= usual.contrast || own.chroma > usual.chroma + MIN_CHROMA;
}

function lookOf(
  { inner, texts: [text] }: Item,
  backdrop: Color,
): Record<'opacity' | 'fill' | 'contrast' | 'chroma', number> {
  const distance = (color: Color): number =>
    [0, 1, 2].reduce((sum, at) => sum + Math.abs((color[at] ?? 0) - (backdrop[at] ?? 0)), 0);
  const ink = text?.color ?? backdrop;
  return {
    opacity: inner.paint.opacity,
    fill: distance(inner.paint.backdrop ?? backdrop),
    contrast: distance(ink) * ink[3],
    chroma: Math.max(ink[0], ink[1], ink[2]) - Math.min(ink[0], ink[1], ink[2]),
  };
}
