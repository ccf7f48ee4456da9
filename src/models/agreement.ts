/** How closely 8-bit weights follow float32, from `npm run bench:precision`. */
export interface Agreement {
  /** The share of positions with the same likeliest token. */
  sameTop: number;
  entropyErrorBits: number;
}

/** Node rounds activations too, and a browser's kernels do not. */
const MEASURED: Record<string, Partial<Record<'node' | 'browser', Agreement>>> = {
  'HuggingFaceTB/SmolLM2-135M-Instruct': { node: { sameTop: 0.956, entropyErrorBits: 0.065 } },
  'HuggingFaceTB/SmolLM2-360M-Instruct': {
    node: { sameTop: 0.978, entropyErrorBits: 0.045 },
    browser: { sameTop: 0.987, entropyErrorBits: 0.024 },
  },
  'HuggingFaceTB/SmolLM2-1.7B-Instruct': {
    node: { sameTop: 0.988, entropyErrorBits: 0.029 },
    browser: { sameTop: 0.996, entropyErrorBits: 0.02 },
  },
};

export function q8AgreementOf(id: string, runtime: 'node' | 'browser'): Agreement | null {
  return MEASURED[id]?.[runtime] ?? null;
}

/** For any rounded build, of which only our own at 8 bits can have been measured. */
export function describeRounding(agreement: Agreement | null): string {
  if (!agreement) return 'Unmeasured: its rounded weights may shift its doubt.';
  const percent = (100 * agreement.sameTop).toFixed(1);
  const bits = agreement.entropyErrorBits.toFixed(2);
  return `It keeps ${percent}% of the exact model’s top tokens, and its doubt is off by ${bits} bits on average.`;
}
