import { interleave, summariseRounds, type Round, type Side, type Spread } from './interleave.ts';
import type { Row, Size, TimedModel } from './row.ts';
import { stoppable } from './timing.ts';

export interface Measurement extends Record<Side | 'ratio', Spread>, Pick<Row, 'name' | 'unit'> {
  rounds: Round[];
  /** Whether both sides wrote the same in every round. */
  agrees: boolean;
  mustAgree: boolean;
  description: string;
}

export interface Measuring {
  model: TimedModel;
  size: Size;
  rounds: number;
  signal?: AbortSignal;
  /** Hears the share of the timed trials that are done. */
  onProgress?(share: number): void;
}

/** A runtime's threads spin for a moment after their work, which would slow the next trial. */
export const REST_MS = 100;

/** Times one row, after a warm-up. An abort rejects with the signal's reason. */
export async function measure(row: Row, measuring: Measuring): Promise<Measurement> {
  const { model, size, signal, onProgress } = measuring;
  const contest = await row.prepare(stoppable(model, signal), size);
  const { matches, mustAgree } = contest;
  const rest = async (): Promise<void> => {
    await new Promise((resolve) => setTimeout(resolve, REST_MS));
    signal?.throwIfAborted();
  };
  await (contest.warmUp?.() ?? interleave([matches[0]], 1, rest));
  let trials = 0;
  const rounds = await interleave(matches, measuring.rounds, () => {
    onProgress?.(trials++ / (2 * matches.length * measuring.rounds));
    return rest();
  });
  signal?.throwIfAborted();
  return {
    name: row.name,
    unit: row.unit,
    ...summariseRounds(rounds),
    rounds,
    agrees: rounds.every(({ agrees }) => agrees),
    mustAgree,
    description: contest.describe(),
  };
}
