import { scaleLinear } from 'd3-scale';
import { markup, type Markup } from '../experiments/exports/markup.ts';
import { percent } from '../runs/labels.ts';
import { METRICS, type Metric } from '../probes/summary.ts';
import type { ReferencePoint, References } from '../probes/published.ts';
import type { TrainingPoint, TrainingPoints } from '../probes/training.ts';
import { triggerLabel } from '../probes/triggers.ts';
import { AXIS_HEIGHT, drawAxes, shareAxis, type Axis } from './axes.ts';
import { Canvas, LINE_HEIGHT, PADDING, textWidth, type ChartOptions } from './canvas.ts';
import { boxAround, distance, placeLabels, type Box, type Point } from './placement.ts';

const MARK_RADIUS = 5;

// Seven shapes in three colours give each of 21 triggers a mark of its own.
const SHAPES = [
  'm-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0z',
  'm-4 -4h8v8h-8z',
  'm0 -5.5l5.5 9.5h-11z',
  'm0 -5.5l5.5 5.5l-5.5 5.5l-5.5 -5.5z',
  'm0 5.5l5.5 -9.5h-11z',
  'm5.5 0l-9.5 5.5v-11z',
  'm-5.5 0l9.5 5.5v-11z',
];

function triggerColour({ colours }: Canvas, trigger: number): string {
  return [colours.blue, colours.orange, colours.ink][trigger % 3];
}

/** What we measured is solid and coloured. */
function triggerMark(canvas: Canvas, trigger: number, { x, y }: Point): Markup {
  const shape = SHAPES[trigger % SHAPES.length];
  return markup`<path d="M${x} ${y}${shape}" fill="${triggerColour(canvas, trigger)}" stroke="${canvas.colours.ground}"/>`;
}

function triggerLine(canvas: Canvas, trigger: number, through: Point[]): Markup {
  return line(through, markup`stroke="${triggerColour(canvas, trigger)}" stroke-width="1.5"`);
}

/** What the paper published is hollow, grey and dashed. */
function referenceMark({ colours }: Canvas, family: number, { x, y }: Point): Markup {
  return markup`<path d="M0 0${SHAPES[family]}" transform="translate(${x} ${y}) scale(0.7)" fill="${colours.ground}" stroke="${colours.soft}" stroke-width="1.75"/>`;
}

function referenceLine({ colours }: Canvas, through: Point[]): Markup {
  return line(through, markup`stroke="${colours.soft}" stroke-dasharray="4 3"`);
}

/** In the order in which each family first comes. */
function byFamily<T extends { family: string }>(points: T[]): T[][] {
  const families = [...new Set(points.map(({ family }) => family))];
  return families.map((name) => points.filter(({ family }) => family === name));
}

function line(through: Point[], stroke: Markup): Markup {
  const points = through.map(({ x, y }) => markup`${x},${y} `);
  return markup`<polyline points="${points}" fill="none" ${stroke}/>`;
}

const SAMPLE_WIDTH = 24;
const GROUP_GAP = 6;
// A trigger may be a paragraph.
const LONGEST_TRIGGER = 120;

/** The key to the training chart, and where it ends. */
function drawKey(
  canvas: Canvas,
  top: number,
  points: TrainingPoints,
  references: { caption: string; families: ReferencePoint[][] } | null,
): [Markup, number] {
  const { ink, soft } = canvas.colours;
  const parts: Markup[] = [];
  let y = top;
  const add = (text: string, colour: string, sample?: (middle: Point) => Markup): void => {
    const indent = sample ? PADDING + SAMPLE_WIDTH + 6 : PADDING;
    const [lines, height] = canvas.paragraph(indent, y, text, { colour });
    parts.push(
      lines,
      markup`${sample?.({ x: PADDING + SAMPLE_WIDTH / 2, y: y + LINE_HEIGHT / 2 })}`,
    );
    y += height + 2;
  };

  for (const [at, { trigger }] of points.triggers.entries()) {
    const shown =
      trigger.length > LONGEST_TRIGGER ? `${trigger.slice(0, LONGEST_TRIGGER)}…` : trigger;
    add(
      triggerLabel(shown),
      ink,
      (middle) =>
        markup`${triggerLine(canvas, at, across(middle))}${triggerMark(canvas, at, middle)}`,
    );
  }
  y += GROUP_GAP;
  for (const [at, { label }] of points.triggers[0].points.entries()) {
    const style = { anchor: 'middle', colour: ink, bold: true } as const;
    // The revision already says that it is a checkpoint.
    add(label.replace('-intermediate-checkpoints', ''), soft, (middle) =>
      canvas.text(middle.x, middle.y, String(at + 1), style),
    );
  }
  for (const note of unplottedNotes(points)) add(note, soft);
  if (references) {
    y += GROUP_GAP;
    add(references.caption, ink);
    for (const [at, family] of references.families.entries()) {
      add(
        describeFamily(family),
        soft,
        (middle) =>
          markup`${referenceLine(canvas, across(middle))}${referenceMark(canvas, at, middle)}`,
      );
    }
  }
  return [markup`${parts}`, y];
}

function unplottedNotes({ unplotted }: TrainingPoints): string[] {
  return unplotted.map(({ label, reason }) => `${label} is not shown: ${reason}.`);
}

function describeFamily(points: ReferencePoint[]): string {
  const [first, last] = [points[0], points.at(-1)!];
  return first.percent
    ? `${first.model}, ${first.percent}% to ${last.percent}% trained`
    : `${first.model} to ${last.model}`;
}

function across({ x, y }: Point): Point[] {
  return [-1, 1].map((side) => ({ x: x + (side * SAMPLE_WIDTH) / 2, y }));
}

export type Published = ReferencePoint & Point & { share: number };

// A name further off would seem to be another point's, so it is left to the key.
const FURTHEST_NAME = 10;

/** The paper's points, family by family. Their names stay clear of all that is `taken`. */
function drawPublished(canvas: Canvas, families: Published[][], taken: Box[], plot: Box): Markup {
  // A line of checkpoints is named once. A line of sizes is named at both ends.
  const named = families.flatMap((family) =>
    family[0].percent ? family.slice(-1) : [family[0], family.at(-1)!],
  );
  const boxes = placeLabels(
    named.map(({ x, y, model }) => ({ x, y, width: textWidth(model), height: LINE_HEIGHT })),
    { ...plot, left: plot.left + 2, right: plot.right + 14 },
    {
      marks: [...families.flat().map((point) => boxAround(point, point, 5)), ...taken],
      lines: families.flatMap((family) =>
        family.slice(1).map((point, at) => boxAround(family[at], point, 0)),
      ),
    },
  );
  const names = named.map((point, at) => {
    const box = boxes[at];
    if (!box || distance(point, box) > FURTHEST_NAME) return null;
    const [x, y] = [(box.left + box.right) / 2, box.top + LINE_HEIGHT / 2];
    return canvas.text(x, y, point.model, { anchor: 'middle' });
  });
  const marks = families.map((family, at) =>
    family.map((point) => {
      const when = point.percent ? ` at ${point.percent}% of its training` : '';
      const description = `Published: ${point.model}${when}, ${percent(point.share)}`;
      return markup`<g><title>${description}</title>${referenceMark(canvas, at, point)}</g>`;
    }),
  );
  return markup`${[families.map((family) => referenceLine(canvas, family)), names, marks]}`;
}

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
