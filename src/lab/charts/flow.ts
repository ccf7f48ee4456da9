import { scaleLinear } from 'd3-scale';
import { markup, type Markup } from '../experiments/exports/markup.ts';
import type { ArmSummary, RoundFlow, Transition } from '../experiments/summary.ts';
import { itemCount } from '../runs/labels.ts';
import { Canvas, LINE_HEIGHT, PADDING, textWidth, type ChartOptions } from './canvas.ts';

const BAR = 10;
const GUTTER = 72;
// The right answers hang from the top and the wrong ones stand on the bottom, with a gap between.
const BARS = { top: 52, bottom: 232, gap: 24 };
const ROWS = { heading: 18, right: 40, wrong: 244, fixed: 274, broken: 298 };

/** In the order of drawing: the moves lie over what stayed. */
const MOVES: Record<Transition, { words: string; fromRight: boolean; toRight: boolean }> = {
  stayedRight: { words: 'stayed right', fromRight: true, toRight: true },
  stayedWrong: { words: 'stayed wrong', fromRight: false, toRight: false },
  fixed: { words: 'went from wrong to right', fromRight: false, toRight: true },
  broken: { words: 'went from right to wrong', fromRight: true, toRight: false },
};

interface Layout {
  canvas: Canvas;
  /** The middle of a column; 0 is the draft's. */
  x(column: number): number;
  thickness(items: number): number;
}

/** An alluvial diagram of right and wrong answers, from the draft through each round. */
export function flowChart(arm: ArmSummary, options: ChartOptions): string {
  const { flows, n } = arm;
  const title = `Right and wrong by round, for ${arm.label}`;
  if (flows.length === 0) {
    const reason =
      arm.fixes === null ? 'Graded answers are not right or wrong.' : 'No answer was revised.';
    return new Canvas(options).notice(title, reason);
  }

  const margin = Math.max(30, textWidth(String(n)));
  const mostChanged = Math.max(...flows.flatMap(({ fixed, broken }) => [fixed, broken]));
  const leastStep = Math.max(textWidth(String(n)), textWidth(`+${mostChanged}`)) + 4;
  const leastWidth = GUTTER + 2 * margin + flows.length * leastStep;
  const canvas = new Canvas({ ...options, width: Math.max(options.width, leastWidth) });
  const layout = {
    canvas,
    x: scaleLinear([0, flows.length], [GUTTER + margin / 2, canvas.width - margin - 4]),
    thickness: scaleLinear([0, n], [0, BARS.bottom - BARS.top - BARS.gap]),
  };
  const rightCounts = [
    flows[0].stayedRight + flows[0].broken,
    ...flows.map(({ stayedRight, fixed }) => stayedRight + fixed),
  ];
  const { blue, orange, grid } = canvas.colours;
  const content = [
    canvas.text(PADDING, ROWS.right, 'Right', { colour: blue, bold: true }),
    canvas.text(PADDING, ROWS.wrong, 'Wrong', { colour: orange, bold: true }),
    markup`<path d="M${PADDING} ${ROWS.wrong + 15}H${canvas.width - PADDING}" stroke="${grid}"/>`,
    canvas.text(PADDING, ROWS.fixed, 'Fixed', { colour: blue }),
    canvas.text(PADDING, ROWS.broken, 'Broken', { colour: orange }),
    flows.map((flow, index) =>
      (Object.keys(MOVES) as Transition[]).map((move) => drawMove(layout, index + 1, flow, move)),
    ),
    rightCounts.map((right, column) => drawColumn(layout, column, right, n - right)),
  ];
  return canvas.svg(title, ROWS.broken + LINE_HEIGHT + 4, markup`${content}`);
}

function drawColumn(layout: Layout, column: number, right: number, wrong: number): Markup {
  const { canvas, thickness } = layout;
  const { blue, orange, ink } = canvas.colours;
  const x = layout.x(column);
  const isRoomy = layout.x(1) - layout.x(0) > textWidth('Round 8') + 8;
  const heading = column === 0 ? 'Draft' : `${isRoomy ? 'Round ' : ''}${column}`;
  const total = (side: 'right' | 'wrong', items: number, top: number, colour: string): Markup => {
    const bar = markup`<rect x="${x - BAR / 2}" y="${top}" width="${BAR}" height="${thickness(items)}" fill="${colour}"/>`;
    const figure = canvas.text(x, ROWS[side], String(items), {
      anchor: 'middle',
      colour,
      bold: true,
    });
    return canvas.mark(
      `${column === 0 ? 'Draft' : `After round ${column}`}: ${itemCount(items)} ${side}`,
      markup`data-round="${column}" data-transition="${side}"`,
      markup`${bar}${figure}`,
    );
  };
  return markup`${[
    canvas.text(x, ROWS.heading, heading, { anchor: 'middle', colour: ink }),
    total('right', right, BARS.top, blue),
    total('wrong', wrong, BARS.bottom - thickness(wrong), orange),
  ]}`;
}

function drawMove(layout: Layout, round: number, flow: RoundFlow, move: Transition): Markup {
  const { canvas, thickness } = layout;
  const { words, fromRight, toRight } = MOVES[move];
  const count = flow[move];
  const changed = move === 'fixed' || move === 'broken';
  const [left, right] = [layout.x(round - 1) + BAR / 2, layout.x(round) - BAR / 2];
  const middle = (left + right) / 2;
  if (count === 0) {
    return markup`${changed && canvas.text(middle, ROWS[move], '0', { anchor: 'middle' })}`;
  }

  // What stays runs along the outer edge of its bar, and what moves leaves from the inner edge.
  const size = Math.max(1, thickness(count));
  const topAt = (isRight: boolean): number =>
    isRight
      ? BARS.top + (changed ? thickness(flow.stayedRight) : 0)
      : BARS.bottom - size - (changed ? thickness(flow.stayedWrong) : 0);
  const [from, to] = [topAt(fromRight), topAt(toRight)];
  const colour = toRight ? canvas.colours.blue : canvas.colours.orange;
  const upper = markup`M${left} ${from}C${middle} ${from} ${middle} ${to} ${right} ${to}`;
  const lower = markup`v${size}C${middle} ${to + size} ${middle} ${from + size} ${left} ${from + size}Z`;
  const ribbon = markup`<path d="${upper}${lower}" fill="${colour}" fill-opacity="${changed ? 0.65 : 0.18}"/>`;

  const fits = size >= LINE_HEIGHT && right - left > textWidth(String(count));
  // A thin ribbon is hard to hit, so its count below the chart is part of the mark.
  const figure = changed
    ? [
        markup`<rect x="${left}" y="${ROWS[move] - 12}" width="${right - left}" height="24" fill="none" pointer-events="all"/>`,
        canvas.text(middle, ROWS[move], `${toRight ? '+' : '−'}${count}`, {
          anchor: 'middle',
          colour,
        }),
      ]
    : fits &&
      canvas.text(middle, from + size / 2, String(count), {
        anchor: 'middle',
        colour: canvas.colours.ink,
      });
  return canvas.mark(
    `Round ${round}: ${itemCount(count)} ${words}`,
    markup`data-round="${round}" data-transition="${move}"`,
    markup`${ribbon}${figure}`,
  );
}
