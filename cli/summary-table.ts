import { percent, pValueText, signedPoints } from '../src/lab/experiment/labels.ts';
import type { ArmSummary, Summary } from '../src/lab/experiment/summary.ts';
import { inert } from './terminal.ts';

const COLUMNS: Record<string, (arm: ArmSummary) => string | number | null> = {
  Arm: (arm) => arm.label,
  Items: (arm) => arm.n,
  'Score (95%)': ({ accuracy, interval }) =>
    `${percent(accuracy)} (${percent(interval.low)} to ${percent(interval.high)})`,
  'Gain (95%)': ({ comparison: gain }) =>
    gain &&
    `${signedPoints(gain.difference)} (${signedPoints(gain.interval.low)} to ${signedPoints(gain.interval.high)})`,
  p: ({ comparison }) => comparison && pValueText(comparison.pValue),
  Fixes: (arm) => arm.comparison?.fixes ?? null,
  Breaks: (arm) => arm.comparison?.breaks ?? null,
  Reflected: (arm) => percent(arm.activation),
  Cost: (arm) => `${arm.cost.toFixed(2)}x`,
  Time: (arm) => `${(arm.latencyMs / 1000).toFixed(1)} s`,
  Cached: (arm) => percent(arm.cacheSaved),
};

export function printSummary({ verdict, arms, gate }: Summary): void {
  const rows = [
    Object.keys(COLUMNS),
    ...arms.map((arm) => Object.values(COLUMNS).map((cell) => String(cell(arm) ?? ''))),
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const table = rows.map((row) =>
    row
      .map((cell, at) => (at === 0 ? cell.padEnd(widths[at]) : cell.padStart(widths[at])))
      .join('  '),
  );
  const notes = arms.flatMap(({ label, cutOff, faults, n }) => [
    ...(cutOff > 0 ? [`${label}: ${cutOff} of ${n} answers ran out of tokens.`] : []),
    ...(faults > 0 ? [`${label}: ${faults} of ${n} items do not fit the context window.`] : []),
  ]);
  if (gate.auroc !== null) {
    notes.unshift(
      `The gate tells wrong drafts from right ones with AUROC ${gate.auroc.toFixed(2)}.`,
    );
  }
  const blocks = [[verdict.sentence], arms.length > 0 ? table : [], notes];
  const text = blocks.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n');
  process.stdout.write(`${inert(text)}\n`);
}
