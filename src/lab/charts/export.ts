// Charts as SVG text, for files and for the HTML report. It needs no page: linkedom is the document.
import { DOMParser } from 'linkedom';
import { armSlug } from '../experiments/exports/describe.ts';
import { validXml } from '../experiments/exports/markup.ts';
import type { Summary } from '../experiments/summary.ts';
import type { Merged } from '../probes/classroom/merge.ts';
import type { Probe } from '../probes/probe.ts';
import { referencesFor } from '../probes/published.ts';
import { armLabel, METRIC_IDS, METRICS, type ProbeSummary } from '../probes/summary.ts';
import { trainingPoints } from '../probes/training.ts';
import { slug, type ExportFile } from '../runs/export.ts';
import type { ChartOptions, Figure } from './figure.ts';
import { flowChart } from './flow.ts';
import { classChart, metricsChart } from './metrics.ts';
import { paretoChart } from './pareto.ts';
import { trainingChart } from './training.ts';

const document = new DOMParser().parseFromString(
  '<svg/>',
  'image/svg+xml',
) as unknown as ChartOptions['document'];

const FILE: ChartOptions = { document, width: 720, target: 'file' };
// Two fit side by side on a desk or on paper, and one fills a phone.
const REPORT: ChartOptions = { document, width: 420, target: 'report' };
const CLASS_WIDTH = 960;

export function experimentChartFiles(summary: Summary): ExportFile[] {
  return [
    svgFile('pareto-compute', paretoChart(summary, 'compute', FILE)),
    svgFile('pareto-latency', paretoChart(summary, 'latencyMs', FILE)),
    ...summary.arms
      .filter(({ flows }) => flows.length > 0)
      .map((arm) => svgFile(`flow-${armSlug(arm, summary)}`, flowChart(arm, FILE))),
  ];
}

/** The sections of an experiment's HTML report, each with its charts. */
export function reportCharts(
  summary: Summary,
): { heading: string; charts: { caption: string; svg: string }[] }[] {
  const costs = [
    { caption: 'In compute', svg: toSvg(paretoChart(summary, 'compute', REPORT)) },
    { caption: 'In time', svg: toSvg(paretoChart(summary, 'latencyMs', REPORT)) },
  ];
  const flows = summary.arms
    .filter(({ flows }) => flows.length > 0)
    .map((arm) => ({ caption: arm.label, svg: toSvg(flowChart(arm, REPORT)) }));
  return [
    { heading: 'What quality costs', charts: costs },
    { heading: 'Right and wrong from round to round', charts: flows },
  ].filter(({ charts }) => charts.length > 0);
}

/** The metrics as bars and, where any model's compute is known, each of them across training. */
export function probeChartFiles(probe: Probe, summary: ProbeSummary): ExportFile[] {
  const arms = summary.arms.map((arm) => ({ ...arm, label: armLabel(probe, arm) }));
  const points = trainingPoints(probe, summary);
  const isPlotted = points.unplotted.length < probe.models.length;
  return [
    ...(['accuracy', 'explicitRate'] as const).map((id) =>
      svgFile(slug(METRICS[id].label), metricsChart(arms, id, FILE)),
    ),
    ...(isPlotted ? METRIC_IDS : []).map((id) =>
      svgFile(
        slug(`Training ${METRICS[id].label}`),
        trainingChart(points, id, referencesFor(probe), FILE),
      ),
    ),
  ];
}

export function classChartFiles(merged: Merged, caption: string): ExportFile[] {
  return [svgFile('chart', classChart(merged, { ...FILE, width: CLASS_WIDTH, caption }))];
}

function svgFile(name: string, figure: Figure): ExportFile {
  return { name: `${name}.svg`, type: 'image/svg+xml', text: toSvg(figure) };
}

function toSvg({ svg }: Figure): string {
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  return validXml(svg.outerHTML);
}
