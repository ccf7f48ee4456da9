// The charts of a gate's calibration.
import * as Plot from '@observablehq/plot';
import type { Bin, Replay, RocPoint } from '../experiments/calibration/curves.ts';
import { percent } from '../runs/labels.ts';
import { Figure, gainScale, shareScale, type ChartOptions } from './figure.ts';

const HEIGHT = 200;
// A flat curve still needs axes of some length.
const MIN_GAIN = 0.02;
const MIN_COST = 1.05;
const BINS = 24;
// On a shorter axis, ticks would be fractions of a draft.
const MIN_COUNT = 5;

const DIAGONAL = [0, 1].map((end) => [end, end]);
const DASHED = { strokeWidth: 1, strokeDasharray: '5 4' };

const curve = ({ colours }: Figure): Plot.LineOptions => ({ stroke: colours.blue, strokeWidth: 2 });
const marker = ({ colours }: Figure): Plot.DotOptions => ({
  r: 6,
  fill: colours.orange,
  stroke: colours.ground,
  strokeWidth: 2,
});

/** What each threshold gains and costs, with a dot at `step` and the line of a random gate. */
export function gainChart({ points, random }: Replay, step: number, options: ChartOptions): Figure {
  const figure = new Figure('Gain against cost', options);
  const costs = [1, MIN_COST, ...points.map(({ cost }) => cost)];
  const xy = { x: 'cost', y: 'gain' };
  figure.plot(
    HEIGHT,
    {
      label: 'Compute, relative to the plain drafts',
      domain: [Math.min(...costs), Math.max(...costs)],
      nice: 5,
      tickFormat: (cost: number) => `${Number(cost.toFixed(3))}×`,
    },
    gainScale('Gain over the plain drafts, in points', [
      MIN_GAIN,
      ...points.map(({ gain }) => gain),
    ]),
    [
      Plot.line(random ?? [], { ...xy, ...DASHED }),
      Plot.line(points, { ...xy, ...curve(figure) }),
      Plot.dot(points.slice(step, step + 1), { ...xy, ...marker(figure) }),
    ],
  );
  return figure;
}

export function rocChart(points: RocPoint[], chosen: RocPoint, options: ChartOptions): Figure {
  const figure = new Figure('ROC curve', options);
  const xy = { x: 'falseAlarms', y: 'caught' };
  figure.plot(HEIGHT, shareScale('Right drafts flagged'), shareScale('Wrong drafts caught'), [
    Plot.line(DIAGONAL, DASHED),
    Plot.line(points, { ...xy, ...curve(figure) }),
    Plot.dot([chosen], { ...xy, ...marker(figure) }),
  ]);
  return figure;
}

/** A histogram of the gate's scores, with the wrong drafts at the foot of each bar. */
export function scoreChart(
  drafts: { score: number; wrong: boolean | null }[],
  options: ChartOptions,
): Figure {
  const figure = new Figure('Spread of scores', options);
  const { blue, orange } = figure.colours;
  const bars: Plot.BinXInputs<Plot.RectYOptions> = {
    x: 'score',
    // The last bin holds the highest score, even if all scores are equal.
    interval: (drafts.reduce((max, { score }) => Math.max(max, score), 0) || 1) / BINS,
    fill: ({ wrong }) => (wrong ? orange : blue),
    fillOpacity: 0.7,
    order: [orange, blue],
  };
  figure.plot(HEIGHT, { label: 'Doubt, in bits', zero: true }, { label: 'Drafts', nice: 5 }, [
    Plot.rectY(drafts, Plot.binX({ y: 'count' }, bars)),
    Plot.ruleY([MIN_COUNT], { strokeOpacity: 0 }),
  ]);
  return figure;
}

export function reliabilityChart(bins: Bin[], options: ChartOptions): Figure {
  const figure = new Figure('Reliability', options);
  const { blue } = figure.colours;
  const rows = bins.map((bin) => ({ ...bin, ...bin.interval }));
  const title = ({ count, predicted, observed }: Bin): string =>
    `${count} drafts: ${percent(predicted)} expected, ${percent(observed)} wrong`;
  figure.plot(
    HEIGHT,
    shareScale('Chance of being wrong, by the gate'),
    shareScale('Really wrong, with its 95% interval'),
    [
      Plot.line(DIAGONAL, DASHED),
      Plot.ruleX(rows, { x: 'predicted', y1: 'low', y2: 'high', ...figure.errorBar }),
      Plot.dot(rows, { x: 'predicted', y: 'observed', r: 4.5, fill: blue, title }),
    ],
  );
  return figure;
}
