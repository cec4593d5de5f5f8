const GRID = '[role=grid],[role=treegrid],[role=table],table';
const MAX_OFFSET = 2;

/**
 * A grid with pinned columns may draw each row in several elements, one in each of its panes. They have the same
 * `aria-rowindex`, and stand side by side.
 */
export class SplitRows {
  readonly #grids = new Map<Element, Map<string | null, Element[]>>();
  readonly #taken = new Set<Element>();

  /** Whether the element has been read with another part of its row. */
  isTaken(element: Element): boolean {
    return this.#taken.has(element);
  }

  /** The elements that make up the row, in the order of their panes. The others then count as read. */
  take(row: Element): Element[] {
    const grid = row.closest(GRID);
    const namesakes = (grid && this.#rowsOf(grid).get(row.ariaRowIndex)) ?? [];
    if (namesakes.length < 2) return [row];
    const { top } = row.getBoundingClientRect();
    const isBeside = (other: Element): boolean =>
      other.parentElement !== row.parentElement &&
      other.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
      Math.abs(other.getBoundingClientRect().top - top) <= MAX_OFFSET;
    const parts = namesakes.filter((other) => other === row || isBeside(other));
    for (const part of parts) this.#taken.add(part);
    return parts;
  }

  #rowsOf(grid: Element): Map<string | null, Element[]> {
    const known = this.#grids.get(grid);
    if (known) return known;
    const rows = new Map<string | null, Element[]>();
    for (const row of grid.querySelectorAll('[aria-rowindex]:is([role=row],tr)')) {
      if (row.closest(GRID) !== grid) continue;
      const namesakes = rows.get(row.ariaRowIndex);
      if (namesakes) namesakes.push(row);
      else rows.set(row.ariaRowIndex, [row]);
    }
    this.#grids.set(grid, rows);
    return rows;
  }
}
