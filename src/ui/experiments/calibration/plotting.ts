import { scaleLinear } from 'd3-scale';
import type { Axis } from '../../../lab/charts/axes.ts';

export interface AxisPlan {
  title: string;
  domain: [number, number];
  text: (value: number) => string;
}

/** From a value to its pixel. */
export type Scale = (value: number) => number;

export function shares(title: string): AxisPlan {
  return { title, domain: [0, 1], text: (share) => `${Math.round(share * 100)}%` };
}

export function axisOf(
  { title, domain, text }: AxisPlan,
  range: [number, number],
  count: number,
): Axis {
  const at = scaleLinear(domain, range).nice(count);
  return { title, at, ticks: at.ticks(count).map((value) => ({ value, text: text(value) })) };
}

export function pathThrough(points: [x: number, y: number][]): string {
  return `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join('L')}`;
}
