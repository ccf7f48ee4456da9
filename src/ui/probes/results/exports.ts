import { PROBE_EXPORTS } from '../../../formats/probes/exports.ts';
import { metricsChart, STACK_IDS } from '../../../formats/probes/metrics-chart.ts';
import { trainingChart } from '../../../formats/probes/training-chart.ts';
import { slug, type ExportFormat } from '../../../formats/results/export.ts';
import type { Probe, ProbeResult } from '../../../lab/probes/probe.ts';
import { METRIC_IDS, METRICS, type ProbeSummary } from '../../../lab/probes/summary.ts';
import { referencesFor } from '../../../lab/probes/training-references.ts';
import { trainingPoints } from '../../../lab/probes/training.ts';
import { armLabel } from './labels.ts';

type ProbeExport = ExportFormat<Probe, ProbeResult, ProbeSummary>;

const PAPER = { width: 720, interactive: false };

const charts: ProbeExport = {
  id: 'svg',
  label: 'Charts as SVG',
  files(probe, _results, summary) {
    const bars = summary.arms.map((arm) => ({ ...arm, label: armLabel(probe, arm) }));
    const points = trainingPoints(probe, summary);
    const isPlotted = points.unplotted.length < probe.models.length;
    return [
      ...STACK_IDS.map((id) => [METRICS[id].label, metricsChart(bars, id, PAPER)]),
      ...(isPlotted ? METRIC_IDS : []).map((id) => [
        `Training ${METRICS[id].label}`,
        trainingChart(points, id, referencesFor(probe), PAPER),
      ]),
    ].map(([name, text]) => ({ name: `${slug(name)}.svg`, type: 'image/svg+xml', text }));
  },
};

/** The entries of the export menu. */
export const MENU_EXPORTS: readonly ProbeExport[] = [...PROBE_EXPORTS, charts];
