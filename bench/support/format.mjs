import { median } from './measure.mjs';

/** Whole from 100 up, and three significant digits below. */
export function number(value) {
  return value.toLocaleString('en-US', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

/** The median with the lowest and highest sample: `61 (58 to 70)`. */
export function spread(samples) {
  if (samples.length === 0) return '';
  return `${number(median(samples))} (${number(Math.min(...samples))} to ${number(Math.max(...samples))})`;
}

/** A Markdown table whose columns line up in a terminal too. Numbers are formatted. */
export function table(header, rows) {
  const cells = [header, ...rows].map((row) => row.map((cell) => (typeof cell === 'number' ? number(cell) : cell)));
  const widths = header.map((_, column) => Math.max(3, ...cells.map((row) => row[column].length)));
  const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  const [head, ...body] = cells.map(line);
  return [head, line(widths.map((width) => '-'.repeat(width))), ...body].join('\n');
}
