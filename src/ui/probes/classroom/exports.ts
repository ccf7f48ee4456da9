import { classChart } from '../../../lab/charts/classroom.ts';
import type { Merged } from '../../../lab/probes/classroom/merge.ts';
import { classTables } from '../../../lab/probes/classroom/tables.ts';
import type { ExportFile } from '../../../lab/experiments/exports/export.ts';
import { armLabel } from '../../../lab/probes/labels.ts';
import { describeClass } from './wording.ts';

const PAPER = { width: 960, interactive: false };

export function armLabels({ probe, summary }: Merged): string[] {
  return summary.arms.map((arm) => armLabel(probe, arm));
}

function chartFile(merged: Merged): ExportFile[] {
  const caption = describeClass(merged);
  const text = classChart(merged, { ...PAPER, labels: armLabels(merged), caption });
  return [{ name: 'chart.svg', type: 'image/svg+xml', text }];
}

export const CLASS_EXPORTS = [
  { id: 'csv', label: 'CSV tables', files: classTables },
  { id: 'svg', label: 'Chart as SVG', files: chartFile },
];
