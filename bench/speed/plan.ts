import type { Size } from '../../src/lab/speed/row.ts';

export const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

export const SIZE: Size = { context: 512, tokens: 32 };

/** The longer a row's round, the fewer it gets. */
export const PLAN = {
  decode: { target: 1.2, rounds: 5 },
  peer: { target: 1.5, rounds: 5 },
  entropy: { target: 0.98, rounds: 30 },
  prefix: { target: 6, rounds: 5 },
  batch: { target: 3, rounds: 5 },
  revise: { target: 2, rounds: 5 },
  auto: { target: 0.8, rounds: 2 },
  probe: { target: 3, rounds: 3 },
};

export type RowName = keyof typeof PLAN;
export const ROW_NAMES = Object.keys(PLAN) as RowName[];
