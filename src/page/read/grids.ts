import { childrenOf, hasOwnText } from './child-elements.js';
import { CONTROL_ROLES } from './roles.js';
import type { StyleInfo } from './style-info.js';

/** Two boxes side by side are as often a label and its value, or two panes. */
const MIN_COLUMNS = 3;
const MAX_COLUMNS = 60;
/** What is taller is a card or a pane. */
const MAX_ROW_PX = 100;
/** How many wrappers may lie between one row and the next, or between the head and the first row. */
const MAX_WRAPPERS = 4;
const SLACK_PX = 1.5;
const NO_DATA = 'h1,h2,h3,h4,h5,h6,table,ul,ol,[role=row],label:not(:has(input)):not(:empty)';

/** Finds the rows of tables that are drawn with plain boxes: those whose cells line up with the next row's. It lasts for one reading. */
export class Grids {
  /** The last row that was recognised, which settles the question for the siblings that are like it. */
  #known: { parent: Element | null; info: StyleInfo; cells: number } | undefined;
  readonly #onMeasure: () => void;

  constructor(onMeasure: () => void) {
    this.#onMeasure = onMeasure;
  }

  isRow(element: Element, info: StyleInfo): boolean {
    const cells = info.tag === 'p' || info.tag === 'form' ? 0 : element.childElementCount;
    if (cells < MIN_COLUMNS || cells > MAX_COLUMNS || !setsSideBySide(element, info)) return false;
    this.#onMeasure();
    const parent = element.parentElement;
    const known = this.#known;
    if (known?.parent === parent && known.info === info && known.cells === cells)
      return !element.querySelector(NO_DATA);
    const neighbours = [neighbourOf(element, 'next'), neighbourOf(element, 'previous')].filter(
      (other) => other !== undefined,
    );
    const own = neighbours.length > 0 && !hasOwnText(element) ? childrenOf(element) : [];
    const isRow = own.length > 0 && neighbours.some((other) => areRows(own, childrenOf(other)));
    if (isRow) this.#known = { parent, info, cells };
    return isRow;
  }

  /** The rows of a CSS grid whose children are its cells. */
  rowsOf(grid: Element, info: StyleInfo): Element[][] | undefined {
    if (info.arranges !== 'grid' || grid.childElementCount < 2 * MIN_COLUMNS || info.shadowRoot) return undefined;
    this.#onMeasure();
    const columns = getComputedStyle(grid).gridTemplateColumns.match(/[\d.]+px/g)?.length ?? 0;
    const cells = childrenOf(grid);
    if (columns < MIN_COLUMNS || cells.length % columns !== 0 || hasOwnText(grid)) return undefined;
    const rows = Array.from({ length: cells.length / columns }, (_, at) =>
      cells.slice(at * columns, (at + 1) * columns),
    );
    const [head = [], first] = rows;
    return first && areRows(head, first) && areRows(head, rows.at(-1) ?? first) ? rows : undefined;
  }
}

function setsSideBySide(element: Element, info: StyleInfo): boolean {
  if (info.arranges) return info.arranges === 'row' || info.arranges === 'grid';
  const first = element.firstElementChild as Element;
  if (first instanceof HTMLFormElement) return false;
  const cell = info.peek(first);
  return (
    cell.box === 'inline-block' ||
    cell.position === 'absolute' ||
    (cell.box === 'block' && cell.isBeside) ||
    info.isContents
  );
}

/** The element with as many children that comes just after the row or just before it, through a few wrappers. */
function neighbourOf(row: Element, side: 'next' | 'previous'): Element | undefined {
  let box: Element | null = row;
  for (let up = 0; box && !box[`${side}ElementSibling`] && up < MAX_WRAPPERS; up++) box = box.parentElement;
  let other = box?.[`${side}ElementSibling`];
  for (let down = 0; other && down <= MAX_WRAPPERS; down++) {
    // The body of a table may have as many rows as the head has cells.
    if (other.childElementCount === row.childElementCount && areLevel(childrenOf(other))) return other;
    other = side === 'next' ? other.firstElementChild : other.lastElementChild;
  }
  return undefined;
}

function areLevel(cells: Element[]): boolean {
  const [first, second] = cells.filter((cell) => cell.checkVisibility()).map((cell) => cell.getBoundingClientRect());
  return Boolean(
    first && second && Math.abs(second.left - first.left) >= Math.min(first.width, second.width) - SLACK_PX,
  );
}

function areRows(one: Element[], other: Element[]): boolean {
  const isData = (cell: Element): boolean =>
    !cell.matches('a,button') && !CONTROL_ROLES.has(cell.role ?? '') && cell.textContent.trim() !== '';
  if (Math.max(one.filter(isData).length, other.filter(isData).length) < 2) return false;
  if ([...one, ...other].some((cell) => cell.matches(NO_DATA) || cell.querySelector(NO_DATA))) return false;
  const boxesOf = (cells: Element[]): DOMRect[] =>
    cells.map((cell) => cell.getBoundingClientRect()).filter(({ width }) => width > 0);
  const [upper, lower] = [boxesOf(one), boxesOf(other)];
  const isLine = (boxes: DOMRect[]): boolean =>
    Math.max(...boxes.map(({ bottom }) => bottom)) - Math.min(...boxes.map(({ top }) => top)) <= MAX_ROW_PX &&
    new Set(boxes.map(({ left }) => Math.round(left))).size === boxes.length;
  // A head is often wider than its rows by a scroll bar, or its columns are measured by a script, so the last edge may differ.
  const isInColumn = ({ left, right }: DOMRect, at: number): boolean =>
    Math.abs(left - (lower[at]?.left ?? 0)) <= SLACK_PX &&
    (at === upper.length - 1 || Math.abs(right - (lower[at]?.right ?? 0)) <= SLACK_PX);
  return (
    upper.length >= MIN_COLUMNS &&
    upper.length === lower.length &&
    isLine(upper) &&
    isLine(lower) &&
    upper.every(isInColumn)
  );
}
