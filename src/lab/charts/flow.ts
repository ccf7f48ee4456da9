import * as Plot from '@observablehq/plot';
import type { ArmSummary, RoundFlow, Transition } from '../experiments/summary.ts';
import { itemCount } from '../runs/labels.ts';
import { Figure, LINE_HEIGHT, PADDING, PIXELS, textWidth, type ChartOptions } from './figure.ts';

/** The columns and the scale of a diagram, in pixels. Column 0 is the draft. */
interface Layout {
  x(column: number): number;
  step: number;
  thickness(items: number): number;
}

const BAR_WIDTH = 10;
const GUTTER = 72;
// The right answers hang from the top and the wrong ones stand on the bottom, with a gap between.
const BARS = { top: 52, bottom: 232, gap: 24 };
const ROWS = { heading: 18, right: 40, wrong: 244, rule: 259, fixed: 274, broken: 298 };

/** In drawing order, so that the answers that changed lie over those that stayed. */
const TRANSITIONS: [Transition, words: string, fromRight: boolean, toRight: boolean][] = [
  ['stayedRight', 'stayed right', true, true],
  ['stayedWrong', 'stayed wrong', false, false],
  ['fixed', 'went from wrong to right', false, true],
  ['broken', 'went from right to wrong', true, false],
];

/**
 * An alluvial diagram of right and wrong answers, from the draft through each round. Marks carry
 * `data-round` and `data-transition`.
 */
export function flowChart(arm: ArmSummary, options: ChartOptions): Figure {
  const { flows, n } = arm;
  const title = `Right and wrong by round, for ${arm.label}`;
  if (flows.length === 0) {
    const reason =
      arm.fixes === null ? 'Graded answers are not right or wrong.' : 'No answer was revised.';
    return new Figure(title, options).notice(reason);
  }

  const margin = Math.max(30, textWidth(String(n)));
  const maxChanged = Math.max(...flows.flatMap(({ fixed, broken }) => [fixed, broken]));
  const minStep = Math.max(textWidth(String(n)), textWidth(`+${maxChanged}`)) + 4;
  const width = Math.max(options.width, GUTTER + 2 * margin + flows.length * minStep);
  const figure = new Figure(title, { ...options, width });
  const step = (figure.width - GUTTER - 1.5 * margin - 4) / flows.length;
  const layout: Layout = {
    x: (column) => GUTTER + margin / 2 + column * step,
    step,
    thickness: (items) => (items / n) * (BARS.bottom - BARS.top - BARS.gap),
  };
  const { blue, orange, grid } = figure.colours;
  const rowName = (text: string, y: number, fill: string, fontWeight?: number): Plot.Markish =>
    Plot.text([[PADDING, y]], { text: [text], textAnchor: 'start', fill, fontWeight });
  figure.add({
    height: ROWS.broken + LINE_HEIGHT + 4,
    x: PIXELS,
    y: PIXELS,
    marks: [
      rowName('Right', ROWS.right, blue, 600),
      rowName('Wrong', ROWS.wrong, orange, 600),
      rowName('Fixed', ROWS.fixed, blue),
      rowName('Broken', ROWS.broken, orange),
      Plot.ruleY([ROWS.rule], { x1: PADDING, x2: figure.width - PADDING, stroke: grid }),
      ribbons(figure, layout, flows),
      columns(figure, layout, arm),
    ],
  });
  return figure;
}

function ribbons(figure: Figure, { x, step, thickness }: Layout, flows: RoundFlow[]): Plot.Markish {
  const { blue, orange, ink, soft } = figure.colours;
  const all = flows.flatMap((flow, at) =>
    TRANSITIONS.map(([transition, words, fromRight, toRight]) => {
      const [round, count, changed] = [at + 1, flow[transition], fromRight !== toRight];
      const size = Math.max(1, thickness(count));
      // What stays runs along the outer edge of its bar, and what changes leaves from the inner edge.
      const topAt = (isRight: boolean): number =>
        isRight
          ? BARS.top + (changed ? thickness(flow.stayedRight) : 0)
          : BARS.bottom - size - (changed ? thickness(flow.stayedWrong) : 0);
      return {
        data: { round, transition },
        description: `Round ${round}: ${itemCount(count)} ${words}`,
        count,
        changed,
        size,
        colour: toRight ? blue : orange,
        signed: count === 0 ? '0' : `${toRight ? '+' : '−'}${count}`,
        middle: x(round - 0.5),
        countAt: changed ? ROWS[toRight ? 'fixed' : 'broken'] : topAt(toRight) + size / 2,
        ends: [
          { x: x(at) + BAR_WIDTH / 2, top: topAt(fromRight) },
          { x: x(round) - BAR_WIDTH / 2, top: topAt(toRight) },
        ],
      };
    }),
  );
  type Ribbon = (typeof all)[number];
  const dataOf = ({ data }: Ribbon): Ribbon['data'] => data;
  const drawn = all.filter(({ count }) => count > 0);
  const ends = drawn.flatMap((ribbon) =>
    ribbon.ends.map((end) => ({ ...ribbon, ...end, bottom: end.top + ribbon.size })),
  );
  const changes = drawn.filter(({ changed }) => changed);
  const roomy = drawn.filter(
    ({ changed, size, count }) =>
      !changed && size >= LINE_HEIGHT && step - BAR_WIDTH > textWidth(String(count)),
  );
  const count = { x: 'middle', y: 'countAt', pointerEvents: 'none' };
  return [
    Plot.areaY(ends, {
      x: 'x',
      y1: 'top',
      y2: 'bottom',
      z: 'description',
      curve: 'bump-x',
      fill: 'colour',
      fillOpacity: ({ changed }: Ribbon) => (changed ? 0.65 : 0.18),
      ...figure.buttons(ends, dataOf, ({ description }) => description),
    }),
    Plot.text(roomy, { ...count, text: 'count', fill: ink }),
    Plot.text(
      all.filter(({ changed }) => changed),
      { ...count, text: 'signed', fill: (ribbon: Ribbon) => (ribbon.count ? ribbon.colour : soft) },
    ),
    // A thin ribbon is hard to hit, so the area around its count can be clicked too.
    Plot.rect(changes, {
      x1: ({ ends }: Ribbon) => ends[0].x,
      x2: ({ ends }: Ribbon) => ends[1].x,
      y1: ({ countAt }: Ribbon) => countAt - 12,
      y2: ({ countAt }: Ribbon) => countAt + 12,
      fillOpacity: 0,
      ...figure.buttons(changes, dataOf),
    }),
  ];
}

function columns(figure: Figure, layout: Layout, { flows, n }: ArmSummary): Plot.Markish {
  const { blue, orange, ink } = figure.colours;
  const rightCounts = [
    flows[0].stayedRight + flows[0].broken,
    ...flows.map(({ stayedRight, fixed }) => stayedRight + fixed),
  ];
  const bars = rightCounts.flatMap((right, round) =>
    (['right', 'wrong'] as const).map((side) => {
      const count = side === 'right' ? right : n - right;
      const top = side === 'right' ? BARS.top : BARS.bottom - layout.thickness(count);
      const colour = side === 'right' ? blue : orange;
      return { round, side, count, colour, x: layout.x(round), top, countAt: ROWS[side] };
    }),
  );
  type Bar = (typeof bars)[number];
  const dataOf = ({ round, side }: Bar): { round: number; transition: string } => ({
    round,
    transition: side,
  });
  const describe = ({ round, count, side }: Bar): string =>
    `${round === 0 ? 'Draft' : `After round ${round}`}: ${itemCount(count)} ${side}`;
  const prefix = layout.step > textWidth('Round 8') + 8 ? 'Round ' : '';
  return [
    Plot.text([...rightCounts.keys()], {
      x: layout.x,
      y: () => ROWS.heading,
      text: (round: number) => (round === 0 ? 'Draft' : `${prefix}${round}`),
      fill: ink,
    }),
    Plot.ruleX(bars, {
      x: 'x',
      y1: 'top',
      y2: ({ top, count }: Bar) => top + layout.thickness(count),
      stroke: 'colour',
      strokeWidth: BAR_WIDTH,
      ...figure.buttons(bars, dataOf),
    }),
    // The count is the button, because a bar of no items has no size.
    Plot.text(bars, {
      x: 'x',
      y: 'countAt',
      text: 'count',
      fill: 'colour',
      fontWeight: 600,
      ...figure.buttons(bars, dataOf, describe),
    }),
  ];
}
