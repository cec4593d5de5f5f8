/** A table with none of these is a picture, such as a progress bar. */
export const FILLED_CELL = 'th,td:not(:empty)';
const PAGE_PARTS = `table:has(${FILLED_CELL}),h1,h2,main,nav,legend`;
const FOR_LAYOUT = 'table:is([role=presentation],[role=none])';
const CELLS = 'td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]';
const MAX_BLANK_CELLS = 50;

/** A custom header or cell may repeat the role of the cell that it is drawn in. It begins no column. */
export function isInCell(cell: Element, tag: string): boolean {
  if (tag === 'td' || tag === 'th') return false;
  return cell.parentElement?.closest(`${CELLS},tr,[role=row]`)?.matches(CELLS) ?? false;
}

/** What one reading learns of the tables that it enters. */
export class Tables {
  readonly #blanks = new Map<Element, number>();
  /** For each group of rows, whether all, none or only some of them can be data. */
  readonly #sections = new Map<Element | null, 'all' | 'none' | 'some'>();

  /** Returns whether it has cells that span, so that one row can shift another. */
  enter(table: HTMLTableElement): boolean {
    const hasSpans = table.querySelector('[rowspan],[colspan]') !== null;
    if (hasSpans) this.#countBlanks(table);
    return hasSpans;
  }

  /** What begins a cell. One that a spanning cell has pushed along gets empty ones before it, to stay in its column. */
  barsBefore(cell: Element): string {
    const blanks = this.#blanks.size > 0 && this.#blanks.get(cell);
    return blanks ? `${'| '.repeat(blanks)}|` : '|';
  }

  /** A row that lays out a page or a form is not one line of data. */
  isDataRow(row: Element): boolean {
    const section = row.parentElement;
    let data = this.#sections.get(section);
    if (!data) {
      data = section?.parentElement?.matches(FOR_LAYOUT) ? 'none' : section?.querySelector(PAGE_PARTS) ? 'some' : 'all';
      this.#sections.set(section, data);
    }
    if (data === 'none' || (data === 'some' && row.querySelector(PAGE_PARTS))) return false;
    return row.childElementCount > 1 || !row.querySelector('input,select,textarea');
  }

  #countBlanks(table: HTMLTableElement): void {
    const takenUntil: number[] = [];
    for (const [index, row] of [...table.rows].entries()) {
      if (row.previousElementSibling === null) takenUntil.length = 0;
      let column = 0;
      let written = 0;
      for (const cell of row.cells) {
        if (!cell.checkVisibility()) continue;
        while ((takenUntil[column] ?? 0) > index) column++;
        if (column > written) this.#blanks.set(cell, Math.min(column - written, MAX_BLANK_CELLS));
        written = column + 1;
        const until = index + (cell.rowSpan || Number.POSITIVE_INFINITY);
        for (let span = Math.min(cell.colSpan, MAX_BLANK_CELLS); span > 0; span--) takenUntil[column++] = until;
      }
    }
  }
}
