import type { Precision } from '../engine/model.ts';

/** How closely rounded weights follow float32, from `npm run bench:precision`. */
export interface Agreement {
  /** The share of positions with the same likeliest token. */
  sameTop: number;
  entropyErrorBits: number;
}

/** By checkpoint, for the weights that we quantise. */
const MEASURED: Record<string, Partial<Record<Precision, Agreement>>> = {};

export function agreementOf(id: string, precision: Precision | null): Agreement | null {
  return (precision && MEASURED[id]?.[precision]) ?? null;
}

export function describeRounding(agreement: Agreement | null): string {
  if (!agreement) return 'Unmeasured: its rounded weights may shift its doubt.';
  const percent = (100 * agreement.sameTop).toFixed(1);
  const bits = agreement.entropyErrorBits.toFixed(2);
  return `It keeps ${percent}% of the exact model’s top tokens, and its doubt is off by ${bits} bits on average.`;
}
