import * as Plot from '@observablehq/plot';
import { groupsBy } from '../probes/classroom/merge.ts';
import type { ReferencePoint, References } from '../probes/published.ts';
import { METRICS, type Metric } from '../probes/summary.ts';
import type { TrainingPoint, TrainingPoints } from '../probes/training.ts';
import { triggerLabel } from '../probes/triggers.ts';
import { percent } from '../runs/labels.ts';
import {
  Figure,
  LINE_HEIGHT,
  MARGINS,
  shareScale,
  textWidth,
  type ChartOptions,
  type Frame,
} from './figure.ts';
import { boxAround, boxesAlong, distance, placeLabels, type Point } from './labels.ts';

/** One trigger on one model. `x` is its log compute, moved aside from its neighbours. */
type Measured = TrainingPoint & Point & { trigger: number; low: number; high: number };
type Published = ReferencePoint & Point;

// Seven symbols in three colours give each of 21 triggers a mark of its own.
const SYMBOLS = ['circle', 'square', 'triangle', 'diamond', 'cross', 'star', 'wye'] as const;
const RADIUS = 5;
const MARK_SPACING = { min: 1.5, max: 7 };
// In powers of ten. A base model and its instruct version lie within this.
const SAME_COMPUTE = 0.002;
// A name further off would seem to be another point's, so it is left to the legend.
const MAX_NAME_DISTANCE = 10;
// A trigger may be a paragraph.
const MAX_TRIGGER_LENGTH = 120;

/**
 * One metric against pre-training compute. What was measured is solid and coloured, and what the
 * paper published is hollow, grey and dashed. Marks carry `data-model` and `data-trigger`.
 */
export function trainingChart(
  { triggers, unplotted }: TrainingPoints,
  metric: Metric,
  references: References | null,
  options: ChartOptions,
): Figure {
  const { label } = METRICS[metric];
  const figure = new Figure(`${label} against pre-training compute`, options);
  const notes = unplotted.map(({ label, reason }) => `${label} is not shown: ${reason}.`);
  const models = triggers[0]?.points ?? [];
  if (models.length === 0) return figure.notice(['No model has a point.', ...notes].join(' '));

  const published = (references?.points ?? []).flatMap((point): Published[] => {
    const y = point.shares[metric];
    return y === undefined ? [] : [{ ...point, x: point.logCompute, y }];
  });
  const families = groupsBy(published, ({ family }) => family);
  const computes = [...models, ...published].map(({ logCompute }) => logCompute);
  const [min, max] = [Math.min(...computes), Math.max(...computes)];
  const margin = Math.max(0.1, (max - min) / 10);
  const width = figure.width - MARGINS.marginLeft - MARGINS.marginRight;
  const place = dodge(models, triggers.length, width, width / (max - min + 2 * margin));
  const series = triggers.map(({ points }, trigger) =>
    points.map((point, at): Measured => {
      const position = { x: place(at, trigger), y: point[metric] };
      return { ...point, ...position, ...point.intervals[metric], trigger };
    }),
  );
  const describe = ({ label, trigger, y, low, high, n, logCompute }: Measured): string =>
    `${label}, ${triggerLabel(triggers[trigger].trigger)}: ${percent(y)} ` +
    `(${percent(low)} to ${percent(high)}) of ${n}, at log compute ${logCompute.toFixed(2)}`;

  const { blue, orange, ink, soft, ground, grid } = figure.colours;
  const styles = series.map((_, at) => {
    const colour = [blue, orange, ink][at % 3];
    const symbol = SYMBOLS[at % SYMBOLS.length];
    const dot = { symbol, r: RADIUS, fill: colour, stroke: ground, strokeWidth: 1 };
    return { dot, line: { stroke: colour, strokeWidth: 1.5 } };
  });
  const publishedStyles = families.map((_, at) => ({
    dot: { symbol: SYMBOLS[at], r: 3, fill: ground, stroke: soft, strokeWidth: 1.25 },
    line: { stroke: soft, strokeWidth: 1, strokeDasharray: '4 3' },
  }));
  const centres = models.map((_, at) => place(at, (triggers.length - 1) / 2));
  const shares = [
    ...series.flat().flatMap(({ low, high }) => [low, high]),
    ...published.map(({ y }) => y),
  ];
  const xy = { x: 'x', y: 'y' };
  figure
    .space(8)
    .legend([{ text: `${label}, with 95% intervals` }])
    .space(-8);
  const frame = figure.plot(
    Math.max(240, Math.min(320, figure.width * 0.45)),
    { label: 'Compute: log₁₀(6 × parameters × tokens)', domain: [min - margin, max + margin] },
    shareScale(null, shares),
    [
      Plot.ruleX(centres, { stroke: grid, insetTop: -5 }),
      families.map((family, at) => [
        Plot.line(family, { ...xy, ...publishedStyles[at].line }),
        Plot.dot(family, { ...xy, ...publishedStyles[at].dot, title: describePublished }),
      ]),
      series.map((points, at) => [
        Plot.ruleX(points, {
          x: 'x',
          y1: 'low',
          y2: 'high',
          ...styles[at].line,
          strokeOpacity: 0.55,
        }),
        Plot.line(points, { ...xy, z: 'family', ...styles[at].line }),
      ]),
      series.map((points, trigger) =>
        Plot.dot(points, {
          ...xy,
          ...styles[trigger].dot,
          ...figure.buttons(points, ({ modelIndex }) => ({ model: modelIndex, trigger }), describe),
        }),
      ),
    ],
  );
  figure.overlay([modelNumbers(figure, centres, frame), publishedNames(families, series, frame)]);

  const shortened = (text: string): string =>
    text.length > MAX_TRIGGER_LENGTH ? `${text.slice(0, MAX_TRIGGER_LENGTH)}…` : text;
  figure
    .space(6)
    .legend(
      triggers.map(({ trigger }, at) => ({
        text: triggerLabel(shortened(trigger)),
        colour: ink,
        ...styles[at],
      })),
    )
    .space(6)
    .legend([
      // The revision already says that a model is a checkpoint.
      ...models.map(({ label }, at) => ({
        text: label.replace('-intermediate-checkpoints', ''),
        number: at + 1,
      })),
      ...notes.map((text) => ({ text })),
    ]);
  if (references) {
    const entries = families.map((family, at) => ({
      text: describeFamily(family),
      ...publishedStyles[at],
    }));
    figure.space(6).legend([{ text: references.caption, colour: ink }, ...entries]);
  }
  return figure.space();
}

/** Sets marks of the same compute side by side, so that no interval hides another. */
function dodge(
  models: TrainingPoint[],
  triggers: number,
  width: number,
  pixelsPerUnit: number,
): (model: number, trigger: number) => number {
  const groups = models.map((model) =>
    models.filter(({ logCompute }) => Math.abs(logCompute - model.logCompute) < SAME_COMPUTE),
  );
  // Each model takes one slot for each trigger, and one as a gap.
  const slots = groups.map(({ length }) => length * (triggers + 1));
  const room = models.flatMap((model, at) => {
    const next = models[at + 1];
    if (!next || groups[at].includes(next)) return [];
    return ((next.logCompute - model.logCompute) * pixelsPerUnit * 2) / (slots[at] + slots[at + 1]);
  });
  const fitting = Math.max(MARK_SPACING.min, Math.min(MARK_SPACING.max, ...room));
  // A group is no wider than the margins that the axis leaves at its ends.
  const spacing = Math.min(fitting, width / 6 / Math.max(...slots)) / pixelsPerUnit;
  return (at, trigger) => {
    const inGroup = groups[at].indexOf(models[at]) - (groups[at].length - 1) / 2;
    const slot = inGroup * (triggers + 1) + trigger - (triggers - 1) / 2;
    return models[at].logCompute + slot * spacing;
  };
}

/** Numbers the models above the plot, as in the legend. Numbers that would overlap are left out. */
function modelNumbers(figure: Figure, centres: number[], frame: Frame): Plot.Markish {
  let taken = -Infinity;
  const numbers = centres.flatMap((centre, at) => {
    const [x, half] = [frame.x(centre), textWidth(String(at + 1)) / 2 + 1];
    if (x - half < taken) return [];
    taken = x + half;
    return { x, y: frame.top - 14, number: at + 1 };
  });
  return Plot.text(numbers, { x: 'x', y: 'y', text: 'number', ...figure.strong });
}

/** Names a line of checkpoints once, and a line of sizes at both ends, wherever there is room. */
function publishedNames(families: Published[][], series: Measured[][], frame: Frame): Plot.Markish {
  const inPixels = ({ x, y }: Point): Point => ({ x: frame.x(x), y: frame.y(y) });
  const names = families
    .flatMap((family) => (family[0].percent ? family.slice(-1) : [family[0], family.at(-1)!]))
    .map((point) => ({
      ...inPixels(point),
      text: point.model,
      width: textWidth(point.model),
      height: LINE_HEIGHT,
    }));
  const measuredLines = series.flatMap((points) => groupsBy(points, ({ family }) => family));
  const boxes = placeLabels(
    names,
    { ...frame, left: frame.left + 2, right: frame.right + 18 },
    {
      marks: [
        ...families
          .flat()
          .map(inPixels)
          .map((point) => boxAround(point, point, RADIUS)),
        ...series
          .flat()
          .map(({ x, low, high }) =>
            boxAround(inPixels({ x, y: low }), inPixels({ x, y: high }), RADIUS),
          ),
        ...measuredLines.flatMap((line) => boxesAlong(line.map(inPixels), 1)),
      ],
      lines: families.flatMap((family) => boxesAlong(family.map(inPixels), 0)),
    },
  );
  const placed = names.flatMap((name, at) => {
    const box = boxes[at];
    if (!box || distance(name, box) > MAX_NAME_DISTANCE) return [];
    return { text: name.text, x: (box.left + box.right) / 2, y: box.top + LINE_HEIGHT / 2 };
  });
  return Plot.text(placed, { x: 'x', y: 'y', text: 'text' });
}

function describePublished({ model, percent: trained, y }: Published): string {
  return `Published: ${model}${trained ? ` at ${trained}% of its training` : ''}, ${percent(y)}`;
}

function describeFamily(points: ReferencePoint[]): string {
  const [first, last] = [points[0], points.at(-1)!];
  return first.percent
    ? `${first.model}, ${first.percent}% to ${last.percent}% trained`
    : `${first.model} to ${last.model}`;
}
