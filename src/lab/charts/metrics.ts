// A probe's metrics: one model's as stacked bars, and a class's as dots around the pooled result.
import * as Plot from '@observablehq/plot';
import { groupsBy, type Merged } from '../probes/classroom/merge.ts';
import { armLabel, METRIC_IDS, METRICS, type Metric, type Metrics } from '../probes/summary.ts';
import { itemCount, percent } from '../runs/labels.ts';
import {
  Figure,
  LINE_HEIGHT,
  PADDING,
  PARAGRAPH,
  PIXELS,
  wrap,
  type ChartOptions,
} from './figure.ts';

interface Arm extends Metrics {
  label: string;
}

/** The metrics that are drawn as bars, each with the parts that add up to it. */
const STACKS = {
  accuracy: [
    { metric: 'explicitAccuracy', name: 'Explicit', opacity: 1 },
    { metric: 'implicitAccuracy', name: 'Implicit', opacity: 0.35 },
  ],
  explicitRate: [{ metric: 'explicitRate', name: 'Explicit, right or wrong', opacity: 1 }],
} satisfies Partial<Record<Metric, { metric: Metric; name: string; opacity: number }[]>>;

const NOTHING_COUNTED = 'There is no continuation to count.';
const MIN_SPAN = 0.1;
const ROW_HEIGHT = 38;
const BAR_HEIGHT = 16;
const MARGINS = { marginTop: 0, marginRight: 24, marginBottom: 30, marginLeft: 20 };
const PIXELS_PER_TICK = 65;
const HEADING_HEIGHT = 22;
const MIN_PANEL_WIDTH = 210;
const STUDENT_RADIUS = { min: 2.5, max: 9 };

/** Marks carry `data-bar`, an index into `arms`, and `data-metric`. */
export function metricsChart(
  arms: Arm[],
  stack: keyof typeof STACKS,
  options: ChartOptions,
): Figure {
  const { label } = METRICS[stack];
  const figure = new Figure(`${label}, with 95% intervals`, options);
  const { rows, bottom } = layOutRows(
    figure,
    arms,
    (arm) => `${arm.label}: ${percent(arm[stack])}`,
  );
  if (rows.length === 0) return figure.notice(NOTHING_COUNTED);

  const parts = rows
    .flatMap((row) =>
      STACKS[stack].map((part) => ({ ...row, ...part, share: row.arm[part.metric] })),
    )
    .filter(({ share }) => share > 0);
  const whiskers = rows.map(({ arm, y }) => ({ ...arm.intervals[stack], y: y + BAR_HEIGHT + 7 }));
  const axes = rowAxes(
    figure.width,
    bottom,
    whiskers.map(({ high }) => high),
  );
  const { blue, ink, grid } = figure.colours;
  const swatches = STACKS[stack].map(({ name, opacity }) => ({
    text: name,
    dot: { symbol: 'square', r: 5.5, fill: blue, fillOpacity: opacity, stroke: blue } as const,
  }));
  figure
    .space()
    .legend([{ text: label, colour: ink, bold: true }])
    .legend([...swatches, { text: '95% interval', line: { stroke: ink } }], { inline: true })
    .space(8)
    .add({
      ...axes,
      marks: [
        Plot.gridX({ ticks: axes.x.ticks, stroke: grid, strokeOpacity: 1 }),
        Plot.text(rows, {
          ...PARAGRAPH,
          ...figure.halo,
          frameAnchor: 'left',
          dx: 4,
          y: 'nameAt',
          text: 'text',
        }),
        Plot.rectX(parts, {
          x: 'share',
          y: 'y',
          y1: 'y',
          y2: ({ y }) => y + BAR_HEIGHT,
          fill: blue,
          fillOpacity: 'opacity',
          stroke: blue,
          ...figure.buttons(
            parts,
            ({ index, metric }) => ({ bar: index, metric }),
            ({ arm, metric }) => `${arm.label}, ${describeMetric(arm, metric)}`,
          ),
        }),
        Plot.ruleY(whiskers, { y: 'y', x1: 'low', x2: 'high', stroke: ink }),
      ],
    });
  return figure;
}

interface ClassOptions extends ChartOptions {
  /** What was run, for a chart that stands alone. */
  caption?: string;
  /** The name of a student to highlight. */
  marked?: string | null;
}

/** One panel for each metric, all on one scale. Marks carry `data-arm` and `data-metric`. */
export function classChart({ probe, summary, students }: Merged, options: ClassOptions): Figure {
  const { caption, marked } = options;
  const title = 'The class’s four metrics, pooled with 95% intervals, and for each student';
  const figure = new Figure(title, options);
  const arms = summary.arms.map((arm) => ({ ...arm, label: armLabel(probe, arm) }));
  const nameOf = ({ label, n }: Arm): string => `${label} · ${itemCount(n)}`;
  const { rows, bottom } = layOutRows(figure, arms, nameOf, HEADING_HEIGHT);
  if (rows.length === 0) return figure.notice(NOTHING_COUNTED);

  const cells = METRIC_IDS.flatMap((metric) =>
    rows.map((row) => ({ ...row, metric, share: row.arm[metric], ...row.arm.intervals[metric] })),
  );
  // Students who agree share one dot, whose area follows their number.
  const dots = cells.flatMap(({ index, metric, y }) => {
    const counted = students.filter(({ arms }) => arms[index].n > 0);
    return groupsBy(counted, ({ arms }) => percent(arms[index][metric])).map((alike) => {
      const [share, names] = [alike[0].arms[index][metric], alike.map(({ name }) => name)];
      const radius = Math.min(STUDENT_RADIUS.max, STUDENT_RADIUS.min * Math.sqrt(alike.length));
      return { metric, y, share, names, radius, title: `${percent(share)}: ${names.join(', ')}` };
    });
  });

  const { blue, orange, soft, grid } = figure.colours;
  const interval = { stroke: blue, strokeWidth: 1.5 };
  const diamond = { symbol: 'diamond', r: 5, fill: blue } as const;
  const student = { fill: soft, fillOpacity: 0.75 };
  const ring = { r: 6, stroke: orange, strokeWidth: 2.5 };
  const legend = [
    { text: 'Pooled, with its 95% interval', line: interval, dot: diamond },
    { text: 'Students; larger where several agree', dot: { ...student, r: 3.5 } },
    ...(marked ? [{ text: marked, dot: ring }] : []),
  ];
  figure.space().legend(legend, { inline: true }).space(6);

  const across = [4, 2].find((count) => figure.width >= count * MIN_PANEL_WIDTH) ?? 1;
  const shares = [...cells.map(({ high }) => high), ...dots.map(({ share }) => share)];
  const axes = rowAxes(figure.width / across, bottom, shares);
  for (let first = 0; first < METRIC_IDS.length; first += across) {
    const band = METRIC_IDS.slice(first, first + across);
    const pooled = cells.filter(({ metric }) => band.includes(metric));
    const own = dots.filter(({ metric }) => band.includes(metric));
    const at = { fx: 'metric', x: 'share', y: 'y' };
    figure.add({
      ...axes,
      fx: { domain: band, axis: null, paddingInner: across > 1 ? 0.2 : 0, paddingOuter: 0 },
      marks: [
        Plot.gridX({ ticks: axes.x.ticks, y1: HEADING_HEIGHT, stroke: grid, strokeOpacity: 1 }),
        Plot.text(band, {
          ...figure.strong,
          fx: band,
          frameAnchor: 'top-left',
          dy: 3,
          text: (metric: Metric) => METRICS[metric].label,
        }),
        Plot.ruleY(pooled, { fx: 'metric', y: 'y', dy: ROW_HEIGHT - 4, stroke: grid }),
        Plot.ruleY(pooled, { fx: 'metric', y: 'y', x1: 'low', x2: 'high', dy: 8, ...interval }),
        Plot.dot(pooled, {
          ...at,
          ...diamond,
          dy: 8,
          ...figure.buttons(
            pooled,
            ({ index, metric }) => ({ arm: index, metric }),
            ({ arm, metric }) => `${arm.label}, pooled ${describeMetric(arm, metric)}`,
          ),
        }),
        Plot.dot(own, { ...at, ...student, dy: 24, r: 'radius', title: 'title' }),
        Plot.dot(own, { ...at, ...ring, dy: 24, filter: ({ names }) => names.includes(marked) }),
        Plot.text(rows, {
          ...PARAGRAPH,
          ...figure.halo,
          fill: soft,
          fx: () => band[0],
          frameAnchor: 'left',
          y: 'nameAt',
          text: 'text',
        }),
      ],
    });
  }
  return caption ? figure.legend([{ text: caption }]).space() : figure;
}

/** Gives each arm that has items a row: its wrapped name at `nameAt`, and its marks from `y` down. */
function layOutRows(
  figure: Figure,
  arms: Arm[],
  nameOf: (arm: Arm) => string,
  top = 0,
): {
  rows: { arm: Arm; index: number; text: string; nameAt: number; y: number }[];
  bottom: number;
} {
  let bottom = top;
  const rows = arms.flatMap((arm, index) => {
    if (arm.n === 0) return [];
    const lines = wrap(nameOf(arm), figure.width - MARGINS.marginLeft - PADDING);
    const [nameAt, y] = [bottom + 1, bottom + lines.length * LINE_HEIGHT + 2];
    bottom = y + ROW_HEIGHT;
    return { arm, index, text: lines.join('\n'), nameAt, y };
  });
  return { rows, bottom };
}

/** Plot options for rows in pixels, over an axis from 0 to the largest of `shares`. */
function rowAxes(
  width: number,
  bottom: number,
  shares: number[],
): Plot.PlotOptions & { height: number; x: Plot.ScaleOptions } {
  const ticks = Math.floor(width / PIXELS_PER_TICK);
  const domain = [0, shares.reduce((a, b) => Math.max(a, b), MIN_SPAN)];
  return {
    ...MARGINS,
    height: bottom + MARGINS.marginBottom,
    x: { domain, nice: ticks, ticks, tickSize: 0, tickFormat: '~%', label: null },
    y: PIXELS,
  };
}

function describeMetric(arm: Metrics, metric: Metric): string {
  const { low, high } = arm.intervals[metric];
  const share = `${percent(arm[metric])} (${percent(low)} to ${percent(high)})`;
  return `${METRICS[metric].label.toLowerCase()}: ${share} of ${arm.n}`;
}
