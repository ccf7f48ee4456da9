import { scaleLinear } from 'd3-scale';
import { percent } from '../runs/labels.ts';
import { METRICS, type Metric, type Metrics } from '../probes/summary.ts';
import { Canvas, LINE_HEIGHT, PADDING, textWidth, type ChartOptions } from './canvas.ts';
import { markup, type Markup } from '../experiments/exports/markup.ts';

export interface Bar extends Metrics {
  label: string;
}

/** The metrics that a chart can show whole, each with the parts that add up to it. */
const STACKS = {
  accuracy: [
    { metric: 'explicitAccuracy', name: 'Explicit', opacity: 1 },
    { metric: 'implicitAccuracy', name: 'Implicit', opacity: 0.35 },
  ],
  explicitRate: [{ metric: 'explicitRate', name: 'Explicit, right or wrong', opacity: 1 }],
} satisfies Partial<Record<Metric, { metric: Metric; name: string; opacity: number }[]>>;

export type Stack = keyof typeof STACKS;
export const STACK_IDS = Object.keys(STACKS) as Stack[];

const BAR_HEIGHT = 16;
const WHISKER_HEIGHT = 12;
const BAR_GAP = 8;
const SWATCH = 10;
const PIXELS_A_TICK = 70;
const LEAST_SPAN = 0.1;

/** An interactive mark carries `data-bar`, an index into `bars`, and `data-metric`. */
export function metricsChart(bars: Bar[], stack: Stack, options: ChartOptions): string {
  const canvas = new Canvas(options);
  const { blue, grid, ink } = canvas.colours;
  const title = `${METRICS[stack].label}, with 95% intervals`;
  const counted = bars.filter(({ n }) => n > 0);
  if (counted.length === 0) return canvas.notice(title, 'There is no continuation to count.');

  const most = Math.max(LEAST_SPAN, ...counted.map(({ intervals }) => intervals[stack].high));
  const tickCount = Math.floor(canvas.width / PIXELS_A_TICK);
  const x = scaleLinear([0, most], [PADDING + 6, canvas.width - PADDING - 12]).nice(tickCount);
  const top = PADDING + 2 * LINE_HEIGHT + 14;

  let y = top;
  const rows = counted.map((bar) => {
    const name = `${bar.label}: ${percent(bar[stack])}`;
    const [label, height] = canvas.paragraph(x(0) + 4, y, name, { colour: ink });
    const barTop = y + height + 2;
    y = barTop + BAR_HEIGHT + WHISKER_HEIGHT + BAR_GAP;
    const mark = (metric: Metric, shapes: Markup): Markup =>
      canvas.mark(
        describe(bar, metric),
        markup`data-bar="${bars.indexOf(bar)}" data-metric="${metric}"`,
        shapes,
      );
    let left = 0;
    const parts = STACKS[stack].map(({ metric, opacity }) => {
      const [from, to] = [x(left), x((left += bar[metric]))];
      const shape = markup`<rect x="${from}" y="${barTop}" width="${to - from}" height="${BAR_HEIGHT}" fill="${blue}" fill-opacity="${opacity}" stroke="${blue}"/>`;
      return bar[metric] > 0 && mark(metric, shape);
    });
    const { low, high } = bar.intervals[stack];
    return [label, parts, whisker(canvas, x(low), x(high), barTop + BAR_HEIGHT + 7)];
  });

  const ticks = x
    .ticks(tickCount)
    .map((share) => [
      markup`<path d="M${x(share)} ${top}V${y}" stroke="${grid}"/>`,
      canvas.text(x(share), y + 10, `${Math.round(share * 100)}%`, { anchor: 'middle' }),
    ]);
  const heading = canvas.text(PADDING, PADDING + 8, METRICS[stack].label, {
    colour: ink,
    bold: true,
  });
  const content = [heading, drawKey(canvas, stack, PADDING + LINE_HEIGHT + 11), ticks, rows];
  return canvas.svg(title, y + LINE_HEIGHT + PADDING, markup`${content}`);
}

function describe(bar: Bar, metric: Metric): string {
  const { low, high } = bar.intervals[metric];
  const share = `${percent(bar[metric])} (${percent(low)} to ${percent(high)})`;
  return `${bar.label}, ${METRICS[metric].label.toLowerCase()}: ${share} of ${bar.n}`;
}

function whisker({ colours }: Canvas, from: number, to: number, y: number): Markup {
  return markup`<path d="M${from} ${y - 3}v6m0 -3H${to}m0 -3v6" fill="none" stroke="${colours.ink}"/>`;
}

function drawKey(canvas: Canvas, stack: Stack, y: number): Markup {
  const { blue } = canvas.colours;
  let x = PADDING;
  const entry = (name: string, sample: Markup): Markup[] => {
    const text = canvas.text(x + SWATCH + 5, y, name);
    x += SWATCH + 14 + textWidth(name);
    return [sample, text];
  };
  return markup`${[
    STACKS[stack].map(({ name, opacity }) =>
      entry(
        name,
        markup`<rect x="${x}" y="${y - SWATCH / 2}" width="${SWATCH}" height="${SWATCH}" fill="${blue}" fill-opacity="${opacity}" stroke="${blue}"/>`,
      ),
    ),
    entry('95% interval', whisker(canvas, x, x + SWATCH, y)),
  ]}`;
}
