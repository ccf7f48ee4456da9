// The charts of the Insights screen. A dot carries `data-row`, its index. It is no button, because
// the table beside each chart has the same links for a keyboard or a screen reader.
import * as Plot from '@observablehq/plot';
import type { Interval } from '../statistics.ts';
import { Figure, gainScale, shareScale, type ChartOptions } from './figure.ts';

/** An estimate at `y`, with its interval. */
interface Estimate extends Interval {
  x: number;
  y: number;
  /** Shown on hover. */
  description: string;
}

const HEIGHT = 200;
// Over a shorter time, ticks would fall within a day.
const MIN_SPAN_MS = 5 * 86_400_000;
const DAYS = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' });
const MONTHS = new Intl.DateTimeFormat('en-GB', { month: 'short', year: 'numeric' });

/** The share of thumbs up in each period. `x` is the period's start, and `unit` its length. */
export function thumbsChart(periods: Estimate[], unit: string, options: ChartOptions): Figure {
  const figure = new Figure('Thumbs over time', options);
  const [first, last] = [periods[0].x, periods.at(-1)!.x];
  figure.plot(
    HEIGHT,
    {
      type: 'time',
      label: `When the reply was written, by ${unit}`,
      domain: [Math.min(first, last - MIN_SPAN_MS), last],
      ticks: 4,
      tickFormat: (unit === 'day' || unit === 'week' ? DAYS : MONTHS).format,
    },
    shareScale('Thumbs up, with the 95% interval'),
    [
      Plot.line(periods, { x: 'x', y: 'y', stroke: figure.colours.blue, strokeWidth: 2 }),
      estimates(figure, periods),
    ],
  );
  return figure;
}

/** Each strategy's gain against its extra time, which is `x` and has the interval `times`. */
export function strategyChart(
  strategies: (Estimate & { name: string; times: Interval })[],
  options: ChartOptions,
): Figure {
  const figure = new Figure('Gain against extra time', options);
  // The margin on the right is for the last name.
  const maxTime = Math.ceil(Math.max(...strategies.map(({ x }) => x)) * 1.3 + 0.01);
  figure.plot(
    HEIGHT,
    { label: 'Extra time', domain: [0, maxTime], tickFormat: '~%' },
    gainScale(
      'Better less worse, for each 100 replies',
      strategies.flatMap(({ low, high }) => [low, high]),
    ),
    [
      Plot.ruleY([0], { strokeDasharray: '5 4' }),
      Plot.ruleY(strategies, {
        y: 'y',
        x1: ({ times }) => times.low,
        x2: ({ times }) => Math.min(times.high, maxTime),
        ...figure.errorBar,
      }),
      estimates(figure, strategies),
      Plot.text(strategies, {
        x: 'x',
        y: 'y',
        text: 'name',
        textAnchor: 'start',
        dx: 8,
        dy: -11,
        ...figure.halo,
        ...figure.buttons(strategies, (row) => ({ row: strategies.indexOf(row) })),
      }),
    ],
  );
  return figure;
}

function estimates(figure: Figure, rows: Estimate[]): Plot.Markish {
  const { blue } = figure.colours;
  return [
    Plot.ruleX(rows, { x: 'x', y1: 'low', y2: 'high', ...figure.errorBar }),
    Plot.dot(rows, {
      x: 'x',
      y: 'y',
      r: 4.5,
      fill: blue,
      // The unseen stroke makes a dot large enough for a finger.
      stroke: blue,
      strokeWidth: 15,
      strokeOpacity: 0,
      ...figure.buttons(rows, (row) => ({ row: rows.indexOf(row) })),
      title: 'description',
    }),
  ];
}
