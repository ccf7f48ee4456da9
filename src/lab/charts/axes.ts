import { scaleLinear, scaleLog } from 'd3-scale';
import { markup, type Markup } from '../experiments/exports/markup.ts';
import { PADDING, type Canvas } from './canvas.ts';
import type { Box } from './placement.ts';

export interface Axis {
  title: string;
  at(value: number): number;
  ticks: { value: number; text: string }[];
}

/** The room that `drawAxes` needs below the plot. */
export const AXIS_HEIGHT = 46;

// Past this ratio of dearest to cheapest, a linear axis would crowd the cheap arms together.
const LOGARITHMIC_FROM = 10;
const PIXELS_A_TICK = 70;
const LEAST_SHARE_SPAN = 0.1;

export function expenseAxis(title: string, unit: string, values: number[], plot: Box): Axis {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const range = [plot.left, plot.right];
  const count = Math.max(2, Math.floor((plot.right - plot.left) / PIXELS_A_TICK));
  const named = (value: number): Axis['ticks'][number] => ({
    value,
    text: `${Number(value.toPrecision(6))}${unit}`,
  });
  if (least > 0 && most / least > LOGARITHMIC_FROM) {
    const at = scaleLog([least / 1.5, most * 1.5], range);
    const leading = (digits: RegExp): number[] =>
      at.ticks(20).filter((value) => digits.test(value.toExponential()));
    const fine = leading(/^[125]/);
    const ticks = (fine.length <= count + 2 ? fine : leading(/^1/)).map(named);
    return { title: `${title} (log scale)`, at, ticks };
  }
  const at = scaleLinear([0, most * 1.12 || 1], range);
  return { title, at, ticks: at.ticks(count).map(named) };
}

export function shareAxis(title: string, shares: number[], plot: Box): Axis {
  const [least, most] = [Math.min(...shares), Math.max(...shares)];
  const margin = Math.max(0.01, (LEAST_SHARE_SPAN - (most - least)) / 2);
  const domain = [Math.max(0, least - margin), Math.min(1, most + margin)];
  const at = scaleLinear(domain, [plot.bottom, plot.top]).nice(5);
  const ticks = at.ticks(5).map((value) => ({ value, text: `${Math.round(value * 100)}%` }));
  return { title, at, ticks };
}

export function drawAxes(canvas: Canvas, plot: Box, x: Axis, y: Axis): Markup {
  const { grid, soft } = canvas.colours;
  const { left, right, top, bottom } = plot;
  return markup`${[
    y.ticks.map(({ value, text }) => [
      markup`<path d="M${left} ${y.at(value)}H${right}" stroke="${grid}"/>`,
      canvas.text(left - 8, y.at(value), text, { anchor: 'end' }),
    ]),
    x.ticks.map(({ value, text }) => [
      markup`<path d="M${x.at(value)} ${bottom}v5" stroke="${soft}"/>`,
      canvas.text(x.at(value), bottom + 15, text, { anchor: 'middle' }),
    ]),
    markup`<path d="M${left} ${bottom}H${right}" stroke="${soft}"/>`,
    canvas.text(PADDING, top - 20, y.title),
    canvas.text(canvas.width / 2, bottom + 35, x.title, { anchor: 'middle' }),
  ]}`;
}
