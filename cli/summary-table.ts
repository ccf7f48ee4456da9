import { summaryNotes, summaryRows } from '../src/lab/experiments/exports/table.ts';
import type { Summary } from '../src/lab/experiments/summary.ts';
import { inert } from './terminal.ts';

export function printSummary(summary: Summary): void {
  printBlocks([[summary.verdict.sentence], aligned(summaryRows(summary)), summaryNotes(summary)]);
}

/** The first column goes to the left, and figures to the right. Headings alone are no table. */
export function aligned(rows: string[][]): string[] {
  if (rows.length < 2) return [];
  const widths = rows[0].map((_, at) =>
    rows.reduce((most, row) => Math.max(most, row[at].length), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, at) => (at === 0 ? cell.padEnd(widths[at]) : cell.padStart(widths[at])))
      .join('  '),
  );
}

/** Groups of lines, with a blank line between them. */
export function printBlocks(blocks: string[][]): void {
  const text = blocks.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n');
  process.stdout.write(`${inert(text)}\n`);
}
