import type { Sampling } from '../model.ts';
import { likeliest, summarise, type Distribution } from './distribution.ts';
import { penalise, sample } from './sampler.ts';

/** How the token after a position is chosen: it is given, or drawn at `point`, from 0 to 1. */
export type Draw =
  | { id: number }
  | {
      sampling: Sampling;
      point: number;
      /** Distinct ids that the repetition penalty applies to. Absent where it is off. */
      recentIds?: number[];
      /** Only the id is wanted. */
      bare?: boolean;
    };

/** All that is kept of one position's logits. */
export interface Choice {
  id: number;
  logprob: number;
  /** NaN where the logits were nonsense, and then so is the rest. */
  entropyBits: number;
  /** The five likeliest ids, best first; a tie goes to the lower id. */
  alternatives: { id: number; logprob: number }[];
  /** One for each of the row's taps. */
  hiddenStates?: Float32Array[];
}

/** The two passes over the whole vocabulary, for a decoder that has quicker ones. */
export interface Scans {
  likeliest(logits: Float32Array, count: number): number[];
  summarise(logits: Float32Array): Distribution;
}

export function choose(
  logits: Float32Array,
  draw: Draw,
  scans: Scans = { likeliest, summarise },
): Choice {
  if ('bare' in draw && draw.bare) {
    const [best] = scans.likeliest(logits, 1);
    const id = pick(logits, best, draw, scans);
    return { id, logprob: 0, entropyBits: id === undefined ? NaN : 0, alternatives: [] };
  }
  const { entropyBits, top, logprobOf } = scans.summarise(logits);
  if (Number.isNaN(entropyBits)) return { id: 0, logprob: NaN, entropyBits, alternatives: [] };
  const id = 'id' in draw ? draw.id : pick(logits, top[0], draw, scans);
  const alternatives = top.map((other) => ({ id: other, logprob: logprobOf(other) }));
  return { id, logprob: logprobOf(id), entropyBits, alternatives };
}

/** The penalty is applied in place and then undone, since the record is of the raw logits. */
function pick(
  logits: Float32Array,
  best: number,
  { sampling, point, recentIds = [] }: Extract<Draw, { point: number }>,
  { likeliest: select }: Scans,
): number {
  const raw = recentIds.map((id) => logits[id]);
  for (const id of recentIds) logits[id] = penalise(logits[id], sampling.repetitionPenalty!);
  const first = recentIds.includes(best) ? select(logits, 1)[0] : best;
  const chosen = sample(logits, first, sampling, point, select);
  recentIds.forEach((id, at) => (logits[id] = raw[at]));
  return chosen;
}

/** For rows of logits that end with the drawn positions. Logits from `vocabulary` on are padding. */
export function chooseEach(rows: Float32Array[], draws: Draw[], vocabulary: number): Choice[] {
  const first = rows.length - draws.length;
  return draws.map((draw, index) => choose(rows[first + index].subarray(0, vocabulary), draw));
}
