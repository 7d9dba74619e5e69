// Figures as plain-text tables, for any sensor.
import type { ConfusionMatrix } from './confusion.js';
import type { Interval } from './intervals.js';

/** The first column is aligned left, and the others right. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths = rows[0]!.map((_, column) => rows.reduce((width, row) => Math.max(width, row[column]!.length), 0));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]!) : cell.padStart(widths[column]!);
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

/** A share as a percentage, with its interval if it has one; a dash where it could not be measured. */
export function percent(value: number | undefined, interval?: Interval): string {
  if (value === undefined) return '-';
  const range = interval ? ` (${interval.map((end) => (100 * end).toFixed(0)).join('-')})` : '';
  return `${(100 * value).toFixed(1)}${range}`;
}

export function confusionTable(matrix: ConfusionMatrix): string {
  const rows = Object.entries(matrix);
  return table([
    ['Labelled \\ reported', ...Object.keys(rows[0]![1])],
    ...rows.map(([truth, answers]) => [truth, ...Object.values(answers).map(String)]),
  ]);
}

export function outOf(part: number, whole: number): string {
  return whole === 0 ? 'no such clips' : `${part} of ${whole} (${percent(part / whole)}%)`;
}

/** An indented line that lists the names, or no line if there are none. */
export function named(what: string, names: readonly string[]): string[] {
  return names.length > 0 ? [`  ${what}: ${names.join(', ')}`] : [];
}
