import type { Spread } from './interleave.ts';
import type { Measurement } from './measure.ts';

/** Three significant digits, which is more than any timing here deserves. */
export function figure(value: number): string {
  return value >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

export function rangeOf({ least, most }: Spread): string {
  return `${figure(least)}–${figure(most)}`;
}

export function withRange(spread: Spread): string {
  return `${figure(spread.median)} (${rangeOf(spread)})`;
}

export function agreementOf({
  agrees,
  mustAgree,
}: Pick<Measurement, 'agrees' | 'mustAgree'>): string {
  if (agrees) return 'same output';
  return mustAgree ? 'OUTPUT DIFFERS' : 'other rounding, other output';
}
