import { scaleLinear } from 'd3-scale';
import { percent } from '../../experiments/labels.ts';
import { METRICS, type Metric } from '../summary.ts';
import type { References } from '../training-references.ts';
import type { TrainingPoint, TrainingPoints } from '../training.ts';
import { triggerLabel } from '../triggers.ts';
import { AXIS_HEIGHT, drawAxes, shareAxis, type Axis } from '../../charts/axes.ts';
import { Canvas, LINE_HEIGHT, PADDING, textWidth, type ChartOptions } from '../../charts/canvas.ts';
import { boxAround, type Box, type Point } from '../../charts/placement.ts';
import { markup, type Markup } from '../../experiments/exports/markup.ts';
import { drawKey, unplottedNotes } from './training-key.ts';
import {
  byFamily,
  MARK_RADIUS,
  triggerColour,
  triggerLine,
  triggerMark,
} from './training-marks.ts';
import { drawPublished } from './training-published-lines.ts';

interface Dot extends TrainingPoint, Point {
  low: number;
  high: number;
}

export const PAPER = { width: 720, interactive: false };
const PIXELS_A_TICK = 65;
const MARK_SPACING = { least: 1.5, most: 7 };
// In powers of ten. A base model and its instruct version lie within this.
const SAME_COMPUTE = 0.002;

/**
 * One metric against pre-training compute. Without references, the axes fit the probe's own models.
 * An interactive mark carries `data-model` and `data-trigger`, which are indices into the probe's.
 */
export function trainingChart(
  points: TrainingPoints,
  metric: Metric,
  references: References | null,
  options: ChartOptions = PAPER,
): string {
  const canvas = new Canvas(options);
  const { label } = METRICS[metric];
  const title = `${label} against pre-training compute`;
  const own = points.triggers.flatMap((each) => each.points);
  if (own.length === 0) {
    return canvas.notice(title, ['No model has a point.', ...unplottedNotes(points)].join(' '));
  }

  const cited = (references?.points ?? []).flatMap((point) => {
    const share = point.shares[metric];
    return share === undefined ? [] : { ...point, share };
  });
  const height = Math.max(240, Math.min(320, canvas.width * 0.45));
  const plot = { left: 48, top: 54, right: canvas.width - 16, bottom: 54 + height };
  const shares = [
    ...own.flatMap(({ intervals }) => [intervals[metric].low, intervals[metric].high]),
    ...cited.map(({ share }) => share),
  ];
  const x = computeAxis([...own, ...cited], plot);
  const y = shareAxis('', shares, plot);
  const rows = placeDots(points, metric, x, y, plot);
  const published = byFamily(
    cited.map((each) => ({ ...each, x: x.at(each.logCompute), y: y.at(each.share) })),
  );
  const taken = rows.flatMap((dots) => [
    ...dots.map(({ x, low, high }) => boxAround({ x, y: low }, { x, y: high }, MARK_RADIUS)),
    ...byFamily(dots).flatMap((line) =>
      line.slice(1).map((dot, at) => boxAround(line[at], dot, 1)),
    ),
  ]);

  const citing = references && { caption: references.caption, families: published };
  const [key, end] = drawKey(canvas, plot.bottom + AXIS_HEIGHT + 6, points, citing);
  const content = [
    canvas.text(PADDING, PADDING + LINE_HEIGHT / 2, `${label}, with 95% intervals`),
    drawAxes(canvas, plot, x, y),
    numberModels(canvas, rows, plot),
    drawPublished(canvas, published, taken, plot),
    rows.map((dots, at) => drawLines(canvas, dots, at)),
    rows.map((dots, at) => drawMarks(canvas, dots, at, points.triggers[at].trigger, metric)),
    key,
  ];
  return canvas.svg(title, end + PADDING, markup`${content}`);
}

function computeAxis(points: { logCompute: number }[], plot: Box): Axis {
  const values = points.map(({ logCompute }) => logCompute);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const margin = Math.max(0.1, (most - least) / 10);
  const at = scaleLinear([least - margin, most + margin], [plot.left, plot.right]);
  const count = Math.floor((plot.right - plot.left) / PIXELS_A_TICK);
  const ticks = at.ticks(count).map((value) => ({ value, text: at.tickFormat(count)(value) }));
  return { title: 'Compute: log₁₀(6 × parameters × tokens)', at, ticks };
}

/** For each trigger. Marks of one compute are set side by side, so that no interval hides another. */
function placeDots(
  { triggers }: TrainingPoints,
  metric: Metric,
  x: Axis,
  y: Axis,
  plot: Box,
): Dot[][] {
  const models = triggers[0].points;
  const beside = models.map((model) =>
    models.filter(({ logCompute }) => Math.abs(logCompute - model.logCompute) < SAME_COMPUTE),
  );
  const room = models.flatMap((model, at) => {
    const next = models[at + 1];
    if (!next || beside[at].includes(next)) return [];
    const marks = ((beside[at].length + beside[at + 1].length) / 2) * (triggers.length + 1);
    return (x.at(next.logCompute) - x.at(model.logCompute)) / marks;
  });
  const widest = Math.max(...beside.map(({ length }) => length)) * (triggers.length + 1);
  const fitting = Math.max(MARK_SPACING.least, Math.min(MARK_SPACING.most, ...room));
  // No wider than the margins that the axis leaves at its ends.
  const spacing = Math.min(fitting, (plot.right - plot.left) / 6 / widest);
  return triggers.map(({ points }, trigger) =>
    points.map((point, at) => {
      const group = beside[at].indexOf(models[at]) - (beside[at].length - 1) / 2;
      const place = group * (triggers.length + 1) + trigger - (triggers.length - 1) / 2;
      const { low, high } = point.intervals[metric];
      return {
        ...point,
        x: x.at(point.logCompute) + place * spacing,
        y: y.at(point[metric]),
        low: y.at(low),
        high: y.at(high),
      };
    }),
  );
}

/** Above the plot, as in the key. Where they crowd, some are left out: they run in order. */
function numberModels(canvas: Canvas, rows: Dot[][], plot: Box): Markup {
  const { grid, ink } = canvas.colours;
  let taken = -Infinity;
  return markup`${rows[0].map((first, at) => {
    const x = (first.x + rows.at(-1)![at].x) / 2;
    const text = String(at + 1);
    const half = textWidth(text) / 2 + 1;
    const guide = markup`<path d="M${x} ${plot.top - 5}V${plot.bottom}" stroke="${grid}"/>`;
    if (x - half < taken) return guide;
    taken = x + half;
    const style = { anchor: 'middle', colour: ink, bold: true } as const;
    return [guide, canvas.text(x, plot.top - 14, text, style)];
  })}`;
}

function drawLines(canvas: Canvas, dots: Dot[], trigger: number): Markup {
  const intervals = dots.map(({ x, low, high }) => markup`M${x} ${low}V${high}`);
  return markup`${[
    markup`<path d="${intervals}" stroke="${triggerColour(canvas, trigger)}" stroke-opacity="0.55" stroke-width="1.25"/>`,
    byFamily(dots).map((family) => triggerLine(canvas, trigger, family)),
  ]}`;
}

function drawMarks(
  canvas: Canvas,
  dots: Dot[],
  at: number,
  trigger: string,
  metric: Metric,
): Markup {
  return markup`${dots.map((dot) => {
    const { low, high } = dot.intervals[metric];
    const description =
      `${dot.label}, ${triggerLabel(trigger)}: ${percent(dot[metric])} ` +
      `(${percent(low)} to ${percent(high)}) of ${dot.n}, at log compute ${dot.logCompute.toFixed(2)}`;
    const data = markup`data-model="${dot.modelIndex}" data-trigger="${at}"`;
    return canvas.mark(description, data, triggerMark(canvas, at, dot));
  })}`;
}
