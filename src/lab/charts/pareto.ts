import { markup, type Markup } from '../experiments/exports/markup.ts';
import {
  paretoFrontier,
  type ArmSummary,
  type Expense,
  type Summary,
} from '../experiments/summary.ts';
import { percent, seconds } from '../runs/labels.ts';
import { AXIS_HEIGHT, drawAxes, expenseAxis, shareAxis } from './axes.ts';
import { Canvas, LINE_HEIGHT, PADDING, textWidth, type ChartOptions } from './canvas.ts';
import {
  boxAround,
  distance,
  nearestIn,
  placeLabels,
  type Box,
  type Label,
  type Point,
} from './placement.ts';

interface Dot extends Point {
  arm: ArmSummary;
  low: number;
  high: number;
  onFrontier: boolean;
}

const RADIUS = 5;
const LEADER_FROM = 12;
// A name further than this from its mark is hard to follow, so numbers and a key replace all names.
const FURTHEST_NAME = 18;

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

/** Quality against expense, with a step line for the best that each budget can buy. */
export function paretoChart(summary: Summary, expense: Expense, options: ChartOptions): string {
  const { arms } = summary;
  const canvas = new Canvas(options);
  const measure = EXPENSES[expense];
  const quality = summary.graded ? 'Mean score' : 'Accuracy';
  const title = `${quality} against ${measure.noun}`;
  if (arms.length === 0) return canvas.notice(title, 'No item has finished yet.');

  const height = Math.max(200, Math.min(300, canvas.width * 0.45), arms.length * 8);
  const plot = { left: 54, top: 36, right: canvas.width - 20, bottom: 36 + height };
  const spent = arms.map((arm) => measure.of(arm, arms[0]));
  const shares = arms.flatMap(({ interval }) => [interval.low, interval.high]);
  const x = expenseAxis(measure.title, measure.unit, spent, plot);
  const y = shareAxis(`${quality}, with its 95% interval`, shares, plot);
  const frontier = paretoFrontier(arms, expense);
  const dots = arms.map((arm, index) => ({
    arm,
    x: x.at(spent[index]),
    y: y.at(arm.accuracy),
    low: y.at(arm.interval.low),
    high: y.at(arm.interval.high),
    onFrontier: frontier.some(
      (best) => best[expense] === arm[expense] && best.accuracy === arm.accuracy,
    ),
  }));

  const corners = frontier.map((arm) => dots[arms.indexOf(arm)]);
  const steps = corners.flatMap((dot, at) => [
    dot,
    { x: corners[at + 1]?.x ?? plot.right, y: dot.y },
  ]);
  const { boxes, named } = labelDots(dots, steps, plot);
  const marks = dots.map((dot, index) => {
    const { label, accuracy, interval } = dot.arm;
    const description =
      `${label}: ${percent(accuracy)} (${percent(interval.low)} to ${percent(interval.high)}), ` +
      `${measure.describe(spent[index])}${dot.onFrontier ? ', on the frontier' : ''}`;
    const shapes = drawDot(canvas, dot, named ? label : String(index + 1), boxes[index]);
    return canvas.mark(description, markup`data-arm="${index}"`, shapes);
  });
  const [key, end] = drawKey(canvas, plot.bottom + AXIS_HEIGHT + 6, named ? [] : arms);
  const content = [
    drawAxes(canvas, plot, x, y),
    markup`<polyline points="${steps.map(({ x, y }) => markup`${x},${y} `)}" ${frontierStroke(canvas)}/>`,
    dots.map((dot, index) => drawLines(canvas, dot, boxes[index])),
    marks,
    key,
  ];
  return canvas.svg(title, end + PADDING, markup`${content}`);
}

function labelDots(
  dots: Dot[],
  steps: Point[],
  plot: Box,
): { boxes: (Box | null)[]; named: boolean } {
  const area = { ...plot, top: plot.top - 8, left: plot.left + 2, right: plot.right + 14 };
  const obstacles = {
    marks: dots.map((dot) => boxAround(dot, dot, RADIUS + 2)),
    lines: [
      ...dots.map(({ x, low, high }) => boxAround({ x, y: low }, { x, y: high }, 2)),
      ...steps.slice(1).map((point, at) => boxAround(steps[at], point, 1)),
    ],
  };
  const stacks = stacked(dots);
  const blocks = placeLabels(
    stacks.map((stack) =>
      sized(
        stack[0],
        stack.map(({ arm }) => arm.label),
      ),
    ),
    area,
    obstacles,
  );
  if (!blocks.every((box, at) => box && distance(stacks[at][0], box) <= FURTHEST_NAME)) {
    const numbers = dots.map((dot, at) => sized(dot, [String(at + 1)]));
    return { named: false, boxes: placeLabels(numbers, area, obstacles) };
  }
  const boxes = dots.map((dot) => {
    const at = stacks.findIndex((stack) => stack.includes(dot));
    const top = blocks[at]!.top + stacks[at].indexOf(dot) * LINE_HEIGHT;
    return { ...blocks[at]!, top, bottom: top + LINE_HEIGHT };
  });
  return { named: true, boxes };
}

/** Arms that coincide share one dot, so their names go in one block. */
function stacked(dots: Dot[]): Dot[][] {
  const stacks: Dot[][] = [];
  for (const dot of dots) {
    const stack = stacks.find(([first]) => Math.hypot(first.x - dot.x, first.y - dot.y) < 2);
    if (stack) stack.push(dot);
    else stacks.push([dot]);
  }
  return stacks;
}

function sized({ x, y }: Point, lines: string[]): Label {
  return { x, y, width: Math.max(...lines.map(textWidth)) + 4, height: lines.length * LINE_HEIGHT };
}

/** The interval, and a leader to a label that is not close. Both lie under all dots and labels. */
function drawLines({ colours }: Canvas, dot: Dot, label: Box | null): Markup {
  const { x, y, low, high } = dot;
  const colour = dot.onFrontier ? colours.blue : colours.soft;
  const end = label && distance(dot, label) > LEADER_FROM && nearestIn(label, dot);
  return markup`${[
    markup`<path d="M${x} ${low}V${high}m-3 0h6M${x - 3} ${low}h6" stroke="${colour}" stroke-opacity="0.5" stroke-width="1.25"/>`,
    end &&
      markup`<path d="M${x} ${y}L${end.x} ${end.y}" stroke="${colours.soft}" stroke-dasharray="1 2"/>`,
  ]}`;
}

function drawDot(canvas: Canvas, dot: Dot, text: string, box: Box | null): Markup {
  const { ground, ink, blue, soft } = canvas.colours;
  const [fill, stroke] = dot.onFrontier ? [blue, ground] : [ground, soft];
  const radius = dot.onFrontier ? RADIUS + 1 : RADIUS - 0.5;
  const circle = markup`<circle cx="${dot.x}" cy="${dot.y}" r="${radius}" fill="${fill}" stroke="${stroke}" stroke-width="1.5"/>`;
  if (!box) return circle;
  // The estimated width leaves some slack, which belongs on the side away from the dot.
  const side = dot.x <= box.left ? 'start' : dot.x >= box.right ? 'end' : 'middle';
  const x = { start: box.left + 2, middle: (box.left + box.right) / 2, end: box.right - 2 }[side];
  return markup`${[
    circle,
    markup`<rect x="${box.left}" y="${box.top}" width="${box.right - box.left}" height="${LINE_HEIGHT}" fill="${ground}" fill-opacity="0.7"/>`,
    canvas.text(x, box.top + LINE_HEIGHT / 2, text, { anchor: side, colour: ink }),
  ]}`;
}

function drawKey(canvas: Canvas, top: number, numbered: ArmSummary[]): [Markup, number] {
  const { ink, blue } = canvas.colours;
  const indent = PADDING + 30;
  const middle = top + LINE_HEIGHT / 2;
  const parts = [
    markup`<path d="M${PADDING} ${middle}h24" ${frontierStroke(canvas)}/><circle cx="${PADDING + 12}" cy="${middle}" r="4" fill="${blue}"/>`,
    canvas.text(indent, middle, 'Frontier: the best for each budget'),
  ];
  let y = top + LINE_HEIGHT;
  for (const [index, { label }] of numbered.entries()) {
    const [text, height] = canvas.paragraph(indent, y + 2, label, { colour: ink });
    const style = { anchor: 'middle', colour: ink, bold: true } as const;
    parts.push(canvas.text(PADDING + 12, y + 2 + LINE_HEIGHT / 2, String(index + 1), style), text);
    y += height + 2;
  }
  return [markup`${parts}`, y];
}

function frontierStroke({ colours }: Canvas): Markup {
  return markup`fill="none" stroke="${colours.blue}" stroke-width="1.5" stroke-dasharray="5 3"`;
}
