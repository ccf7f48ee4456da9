import { armLabel } from '../labels.ts';
import type { Probe } from '../probe.ts';
import { METRIC_IDS, METRICS, type ProbeSummary } from '../summary.ts';
import { referencesFor } from '../published.ts';
import { trainingPoints } from '../training.ts';
import { slug, type ExportFile } from '../../runs/export.ts';
import { metricsChart, STACK_IDS } from '../../charts/metrics.ts';
import { PAPER, trainingChart } from '../../charts/training.ts';

/** The metrics as bars and, where any model's compute is known, each of them across training. */
export function chartFiles(probe: Probe, summary: ProbeSummary): ExportFile[] {
  const bars = summary.arms.map((arm) => ({ ...arm, label: armLabel(probe, arm) }));
  const points = trainingPoints(probe, summary);
  const isPlotted = points.unplotted.length < probe.models.length;
  return [
    ...STACK_IDS.map((id) => [METRICS[id].label, metricsChart(bars, id, PAPER)]),
    ...(isPlotted ? METRIC_IDS : []).map((id) => [
      `Training ${METRICS[id].label}`,
      trainingChart(points, id, referencesFor(probe)),
    ]),
  ].map(([name, text]) => ({ name: `${slug(name)}.svg`, type: 'image/svg+xml', text }));
}
