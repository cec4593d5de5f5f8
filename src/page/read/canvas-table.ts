import type { Budget } from './limits.js';
import type { SnapshotWriter } from './writer.js';

const TABLE = 'table,[role=table],[role=grid]';
const ROW = 'tr,[role=row]';

/**
 * The table in which a grid or a chart gives screen readers what it paints. Anything else in a canvas is left out, as it is
 * mostly a notice for browsers that cannot show one.
 */
export function tableInCanvas(canvas: Element): Element | null {
  return canvas.querySelector(TABLE);
}

/** Its elements have no boxes, so they are written as text alone. */
export function writeCanvasTable(table: Element, out: SnapshotWriter, budget: Budget): void {
  const rows = table.querySelectorAll(ROW);
  for (const row of rows) {
    out.row(() => {
      for (const cell of row.children) {
        out.token('|');
        out.prose(budget.admit(cell.textContent));
      }
    });
  }
  const count = Number(table.ariaRowCount);
  if (count > rows.length) out.standalone(`… ${rows.length} of ${count} rows: scroll for the others`);
}
