import type { Precision } from '../model.ts';

/** How closely rounded weights follow float32, from `npm run bench:precision`. */
export interface Agreement {
  /** The share of positions with the same likeliest token. */
  sameTop: number;
  entropyErrorBits: number;
}

/** By checkpoint, for the weights that we quantise. */
const MEASURED: Record<string, Partial<Record<Precision, Agreement>>> = {
  'HuggingFaceTB/SmolLM2-135M-Instruct': {
    q8: { sameTop: 0.963, entropyErrorBits: 0.064 },
    q4: { sameTop: 0.896, entropyErrorBits: 0.235 },
  },
  'HuggingFaceTB/SmolLM2-360M-Instruct': {
    q8: { sameTop: 0.982, entropyErrorBits: 0.044 },
    q4: { sameTop: 0.946, entropyErrorBits: 0.142 },
  },
  'HuggingFaceTB/SmolLM2-1.7B-Instruct': {
    q8: { sameTop: 0.995, entropyErrorBits: 0.032 },
    q4: { sameTop: 0.929, entropyErrorBits: 0.185 },
  },
  'HuggingFaceTB/SmolLM3-3B': {
    q8: { sameTop: 0.986, entropyErrorBits: 0.019 },
    q4: { sameTop: 0.939, entropyErrorBits: 0.098 },
  },
};

export function agreementOf(id: string, precision: Precision | null): Agreement | null {
  return (precision && MEASURED[id]?.[precision]) ?? null;
}

export function describeRounding(agreement: Agreement | null): string {
  if (!agreement) return 'Unmeasured: its rounded weights may shift its doubt.';
  const percent = (100 * agreement.sameTop).toFixed(1);
  const bits = agreement.entropyErrorBits.toFixed(2);
  return `It keeps ${percent}% of the exact model’s top tokens, and its doubt is off by ${bits} bits on average.`;
}
