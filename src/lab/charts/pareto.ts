import * as Plot from '@observablehq/plot';
import {
  paretoFrontier,
  type ArmSummary,
  type Expense,
  type Summary,
} from '../experiments/summary.ts';
import { percent, seconds } from '../runs/labels.ts';
import {
  Figure,
  LINE_HEIGHT,
  shareScale,
  textWidth,
  type ChartOptions,
  type Frame,
} from './figure.ts';
import {
  boxAround,
  boxesAlong,
  distance,
  nearestIn,
  placeLabels,
  type Box,
  type Label,
  type Point,
} from './labels.ts';

/** An arm's dot and the ends of its interval, in pixels. */
interface Dot extends Point {
  name: string;
  low: number;
  high: number;
}

// Past this ratio of dearest to cheapest, a linear axis would crowd the cheap arms together.
const MAX_LINEAR_RATIO = 10;
// A name further than this from its dot is hard to follow, so numbers and a legend replace all names.
const MAX_NAME_DISTANCE = 18;
const MIN_LEADER_LENGTH = 12;
const DOT_CLEARANCE = 7;

const EXPENSES = {
  compute: {
    noun: 'compute',
    title: 'Compute, relative to the first arm',
    unit: '×',
    of: (arm: ArmSummary, first: ArmSummary) => (first.compute ? arm.compute / first.compute : 1),
    describe: (value: number) => `${value.toFixed(2)} times the compute`,
  },
  latencyMs: {
    noun: 'latency',
    title: 'Time for one item',
    unit: ' s',
    of: (arm: ArmSummary) => arm.latencyMs / 1000,
    describe: (value: number) => `${seconds(value * 1000)} an item`,
  },
};

/** Quality against expense, with a step line for the Pareto frontier. Marks carry `data-arm`. */
export function paretoChart(summary: Summary, expense: Expense, options: ChartOptions): Figure {
  const { arms } = summary;
  const measure = EXPENSES[expense];
  const quality = summary.graded ? 'Mean score' : 'Accuracy';
  const figure = new Figure(`${quality} against ${measure.noun}`, options);
  if (arms.length === 0) return figure.notice('No item has finished yet.');

  const frontier = paretoFrontier(arms, expense);
  const rows = arms.map((arm, index) => ({
    index,
    name: arm.label,
    x: measure.of(arm, arms[0]),
    y: arm.accuracy,
    ...arm.interval,
    isBest: frontier.some(
      (best) => best[expense] === arm[expense] && best.accuracy === arm.accuracy,
    ),
  }));
  type Row = (typeof rows)[number];
  const describe = ({ name, x, y, low, high, isBest }: Row): string =>
    `${name}: ${percent(y)} (${percent(low)} to ${percent(high)}), ` +
    `${measure.describe(x)}${isBest ? ', on the frontier' : ''}`;

  const xScale = expenseScale(measure, rows);
  const corners = frontier.map((arm) => rows[arms.indexOf(arm)]);
  const steps = corners.flatMap(({ x, y }, at) => [
    { x, y },
    { x: corners[at + 1]?.x ?? xScale.domain[1], y },
  ]);
  const { ground, blue, soft, ink } = figure.colours;
  const dashes = { stroke: blue, strokeWidth: 1.5, strokeDasharray: '5 3' };
  const frame = figure.plot(
    Math.max(200, Math.min(300, figure.width * 0.45), arms.length * 8),
    xScale,
    shareScale(
      `${quality}, with its 95% interval`,
      rows.flatMap(({ low, high }) => [low, high]),
    ),
    [
      Plot.line(steps, { x: 'x', y: 'y', ...dashes }),
      Plot.ruleX(rows, {
        x: 'x',
        y1: 'low',
        y2: 'high',
        stroke: ({ isBest }: Row) => (isBest ? blue : soft),
        strokeOpacity: 0.5,
        strokeWidth: 1.25,
      }),
      Plot.dot(rows, {
        x: 'x',
        y: 'y',
        r: ({ isBest }: Row) => (isBest ? 6 : 4.5),
        fill: ({ isBest }: Row) => (isBest ? blue : ground),
        stroke: ({ isBest }: Row) => (isBest ? ground : soft),
        sort: null,
        ...figure.buttons(rows, ({ index }) => ({ arm: index }), describe),
      }),
    ],
  );

  const inPixels = ({ x, y }: Point): Point => ({ x: frame.x(x), y: frame.y(y) });
  const dots = rows.map((row) => ({
    name: row.name,
    ...inPixels(row),
    low: frame.y(row.low),
    high: frame.y(row.high),
  }));
  const { boxes, isNamed } = labelDots(dots, steps.map(inPixels), frame);
  drawLabels(figure, dots, boxes, isNamed);
  return figure
    .space(6)
    .legend([
      { text: 'Frontier: the best for each budget', line: dashes, dot: { fill: blue, r: 4 } },
      ...(isNamed ? [] : dots.map(({ name }, at) => ({ text: name, colour: ink, number: at + 1 }))),
    ])
    .space();
}

function expenseScale(
  { title, unit }: { title: string; unit: string },
  points: Point[],
): Plot.ScaleOptions & { domain: number[] } {
  const values = points.map(({ x }) => x);
  const [min, max] = [Math.min(...values), Math.max(...values)];
  const tickFormat = (value: number): string => `${Number(value.toPrecision(6))}${unit}`;
  return min > 0 && max / min > MAX_LINEAR_RATIO
    ? { type: 'log', label: `${title} (log scale)`, domain: [min / 1.5, max * 1.5], tickFormat }
    : { label: title, domain: [0, max * 1.12 || 1], tickFormat };
}

/** Finds a box for each dot's name or, if any name has no room near its dot, for each dot's number. */
function labelDots(
  dots: Dot[],
  frontier: Point[],
  frame: Frame,
): { boxes: (Box | null)[]; isNamed: boolean } {
  const area = { ...frame, top: frame.top - 8, left: frame.left + 2, right: frame.right + 18 };
  const obstacles = {
    marks: dots.map((dot) => boxAround(dot, dot, DOT_CLEARANCE)),
    lines: [
      ...dots.map(({ x, low, high }) => boxAround({ x, y: low }, { x, y: high }, 2)),
      ...boxesAlong(frontier, 1),
    ],
  };
  const label = ({ x, y }: Point, lines: string[]): Label => {
    const width = Math.max(...lines.map(textWidth)) + 4;
    return { x, y, width, height: lines.length * LINE_HEIGHT };
  };

  // Arms that coincide share one dot, so their names go in one block.
  const stacks: Dot[][] = [];
  for (const dot of dots) {
    const stack = stacks.find(([first]) => Math.hypot(first.x - dot.x, first.y - dot.y) < 2);
    if (stack) stack.push(dot);
    else stacks.push([dot]);
  }
  const names = stacks.map((stack) =>
    label(
      stack[0],
      stack.map(({ name }) => name),
    ),
  );
  const blocks = placeLabels(names, area, obstacles);
  if (!blocks.every((box, at) => box && distance(names[at], box) <= MAX_NAME_DISTANCE)) {
    const numbers = dots.map((dot, at) => label(dot, [String(at + 1)]));
    return { isNamed: false, boxes: placeLabels(numbers, area, obstacles) };
  }
  const boxes = dots.map((dot) => {
    const at = stacks.findIndex((stack) => stack.includes(dot));
    const top = blocks[at]!.top + stacks[at].indexOf(dot) * LINE_HEIGHT;
    return { ...blocks[at]!, top, bottom: top + LINE_HEIGHT };
  });
  return { isNamed: true, boxes };
}

function drawLabels(figure: Figure, dots: Dot[], boxes: (Box | null)[], isNamed: boolean): void {
  figure.overlay(
    dots.map((dot, arm) => {
      const box = boxes[arm];
      if (!box) return null;
      // The estimated width leaves some slack, which belongs on the side away from the dot.
      const textAnchor = dot.x <= box.left ? 'start' : dot.x >= box.right ? 'end' : 'middle';
      const x = { start: box.left + 2, middle: (box.left + box.right) / 2, end: box.right - 2 };
      const isFar = distance(dot, box) > MIN_LEADER_LENGTH;
      const leader = isFar ? [dot, nearestIn(box, dot)] : [];
      return [
        Plot.line(leader, {
          x: 'x',
          y: 'y',
          strokeWidth: 1,
          strokeDasharray: '1 3',
          pointerEvents: 'none',
        }),
        Plot.text([[x[textAnchor], box.top + LINE_HEIGHT / 2]], {
          text: [isNamed ? dot.name : arm + 1],
          textAnchor,
          ...figure.halo,
          ...figure.buttons([dot], () => ({ arm })),
        }),
      ];
    }),
  );
}
