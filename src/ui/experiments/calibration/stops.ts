import type { Cut } from '../../../lab/experiments/calibration/curves.ts';
import { percent } from '../../../lab/runs/labels.ts';

/** The places along a chart's x axis that its threshold can be dragged to. */
export interface Slider {
  label: string;
  /** From left to right. */
  stops: number[];
  at: number;
  /** Where it stands, for a screen reader. */
  text: string;
  onMove: (at: number) => void;
}

const ARROW_STEPS = 100;
const PAGE_STEPS = 10;

export function nearest(values: number[], wanted: number): number {
  const gap = (at: number): number => Math.abs(values[at] - wanted);
  return values.reduce((best, _, at) => (gap(at) < gap(best) ? at : best), 0);
}

/** Null for a key that does not move a slider. */
export function stopAfterKey(key: string, { stops, at }: Slider): number | null {
  const last = stops.length - 1;
  const [arrow, page] = [Math.ceil(last / ARROW_STEPS), Math.ceil(last / PAGE_STEPS)];
  const moves: Partial<Record<string, number>> = {
    ArrowLeft: -arrow,
    ArrowDown: -arrow,
    ArrowRight: arrow,
    ArrowUp: arrow,
    PageDown: -page,
    PageUp: page,
    Home: -last,
    End: last,
  };
  const move = moves[key];
  return move === undefined ? null : Math.min(last, Math.max(0, at + move));
}

export function describeCut({ threshold, activation }: Cut): string {
  return `${threshold.toFixed(2)} bits, reflecting on ${percent(activation)}`;
}
