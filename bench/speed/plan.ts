import type { Size } from '../../src/lab/speed/row.ts';

export const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

export const SIZE: Size = { context: 512, tokens: 32 };

/** The longer a row's round, the fewer it gets. Even numbers let each side go first as often. */
export const PLAN = {
  decode: { target: 1.2, rounds: 4 },
  peer: { target: 1.5, rounds: 4 },
  entropy: { target: 0.98, rounds: 20 },
  prefix: { target: 6, rounds: 4 },
  batch: { target: 3, rounds: 4 },
  revise: { target: 2, rounds: 4 },
  auto: { target: 0.8, rounds: 2 },
  probe: { target: 3, rounds: 2 },
};

export type RowName = keyof typeof PLAN;
export const ROW_NAMES = Object.keys(PLAN) as RowName[];
