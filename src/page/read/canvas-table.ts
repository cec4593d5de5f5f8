const TABLE = 'table,[role=table],[role=grid]';
const ROW = 'tr,[role=row]';

export interface CanvasTable {
  rows: string[][];
  /** Says so if the table holds only some of the grid's rows. */
  more: string | undefined;
}

/**
 * The table in which a grid or a chart gives screen readers what it paints. Anything else in a canvas is left out, as it is
 * mostly a notice for browsers that cannot show one.
 */
export function tableInCanvas(canvas: Element): CanvasTable | undefined {
  const table = canvas.querySelector(TABLE);
  if (!table) return undefined;
  const rows = [...table.querySelectorAll(ROW)].map((row) => [...row.children].map((cell) => cell.textContent));
  const count = Number(table.ariaRowCount);
  return { rows, more: count > rows.length ? `… ${rows.length} of ${count} rows: scroll for the others` : undefined };
}
