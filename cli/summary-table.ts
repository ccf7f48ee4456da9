import { summaryNotes, summaryRows } from '../src/formats/results/table.ts';
import type { Summary } from '../src/lab/experiment/summary.ts';
import { inert } from './terminal.ts';

export function printSummary(summary: Summary): void {
  const rows = summaryRows(summary);
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const table = rows.map((row) =>
    row
      .map((cell, at) => (at === 0 ? cell.padEnd(widths[at]) : cell.padStart(widths[at])))
      .join('  '),
  );
  const blocks = [[summary.verdict.sentence], rows.length > 1 ? table : [], summaryNotes(summary)];
  const text = blocks.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n');
  process.stdout.write(`${inert(text)}\n`);
}
