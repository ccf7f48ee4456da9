import { flowChart } from '../../charts/flow.ts';
import { paretoChart } from '../../charts/pareto.ts';
import { armSlug, type ExperimentExport } from './describe.ts';

const PAPER = { width: 720, interactive: false };

export const svgExport: ExperimentExport = {
  id: 'svg',
  label: 'Charts as SVG',
  files(_experiment, _results, summary) {
    const charts = [
      ['pareto-compute', paretoChart(summary, 'compute', PAPER)],
      ['pareto-latency', paretoChart(summary, 'latencyMs', PAPER)],
      ...summary.arms
        .filter(({ flows }) => flows.length > 0)
        .map((arm) => [`flow-${armSlug(arm, summary)}`, flowChart(arm, PAPER)]),
    ];
    return charts.map(([name, text]) => ({ name: `${name}.svg`, type: 'image/svg+xml', text }));
  },
};
