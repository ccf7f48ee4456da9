// Turns a row of logits into a token, with its log-probability, entropy and top alternatives.

import type { Sampling } from '../model.ts';

export const ALTERNATIVES = 5;

// This is relative to the best token. All that is left out weighs under a millionth, in any vocabulary.
const NEGLIGIBLE_LOG_WEIGHT = -28;

/** Up to this many of the best are found in one pass, which is far quicker than sorting them all. */
export const MAX_SELECTED = 256;

/** How many of the last tokens the repetition penalty looks at, as in llama.cpp. */
export const PENALTY_WINDOW = 64;

// Math.exp was a tenth of a batched step. A table and a cubic are right to 1e-11 and far quicker.
const STEPS_PER_NAT = 256;
const MAX_GAP = 40;
const EXP_TABLE = Float64Array.from({ length: MAX_GAP * STEPS_PER_NAT + 1 }, (_, step) =>
  Math.exp(-step / STEPS_PER_NAT),
);

/**
 * How the next token is chosen: its id is forced, or it is sampled with the uniform random number
 * `point`.
 */
export type Draw =
  | { id: number }
  | {
      sampling: Sampling;
      point: number;
      /** Distinct ids that the repetition penalty applies to. They are absent if it is off. */
      recentIds?: number[];
      /** Only the id is wanted, without its log-probability, entropy or alternatives. */
      bare?: boolean;
    };

/** All that is kept of one position's logits. */
export interface Choice {
  id: number;
  logprob: number;
  /** This is NaN if the logits were NaN or flat, and then the other fields mean nothing. */
  entropyBits: number;
  /** The five likeliest ids, best first; a tie goes to the lower id. */
  alternatives: { id: number; logprob: number }[];
  /** There is one hidden state for each of the row's taps. */
  hiddenStates?: Float32Array[];
}

/** The two passes over the whole vocabulary. A back end may supply faster versions of them. */
export interface LogitScans {
  likeliest(logits: Float32Array, count: number): number[];
  summarise(logits: Float32Array): Distribution;
}

export function choose(
  logits: Float32Array,
  draw: Draw,
  scans: LogitScans = { likeliest, summarise },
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
  { likeliest: select }: LogitScans,
): number {
  const raw = recentIds.map((id) => logits[id]);
  for (const id of recentIds) logits[id] = penalise(logits[id], sampling.repetitionPenalty!);
  const first = recentIds.includes(best) ? select(logits, 1)[0] : best;
  const chosen = sample(logits, first, sampling, point, select);
  recentIds.forEach((id, at) => (logits[id] = raw[at]));
  return chosen;
}

/** Chooses a token from each of the last rows of logits. Logits from `vocabulary` on are padding. */
export function chooseEach(rows: Float32Array[], draws: Draw[], vocabulary: number): Choice[] {
  const first = rows.length - draws.length;
  return draws.map((draw, index) => choose(rows[first + index].subarray(0, vocabulary), draw));
}

/** What a token record needs from one position's raw logits. */
interface Distribution {
  /** This is NaN if the logits are NaN or flat. */
  entropyBits: number;
  /** The likeliest ids, best first; a tie goes to the lower id. */
  top: number[];
  logprobOf(id: number): number;
}

/** Sums over the vocabulary, of exp(gap) and of exp(gap) times gap, where gap is logit less peak. */
interface Moments {
  mass: number;
  weightedGaps: number;
}

export function summarise(logits: Float32Array): Distribution {
  const top = likeliest(logits, ALTERNATIVES);
  return distributionOf(logits, top, moments(logits, logits[top[0]]));
}

export function distributionOf(
  logits: Float32Array,
  top: number[],
  { mass, weightedGaps }: Moments,
): Distribution {
  const peak = logits[top[0]];
  // A failed GPU allocation gives all-equal logits, which must not pass for doubt.
  const isSound = Number.isFinite(mass) && mass !== logits.length;
  const logMass = isSound ? Math.log(mass) : NaN;
  return {
    entropyBits: (logMass - weightedGaps / mass) / Math.LN2,
    top,
    logprobOf: (id) => logits[id] - peak - logMass,
  };
}

// These two loops run over the whole vocabulary for each token, and a closure would slow them.
function moments(logits: Float32Array, peak: number): Moments {
  let mass = 0;
  let weightedGaps = 0;
  for (let id = 0; id < logits.length; id++) {
    const gap = logits[id] - peak;
    if (gap < -MAX_GAP) continue;
    const step = (-gap * STEPS_PER_NAT) | 0;
    const rest = gap + step / STEPS_PER_NAT;
    const weight = EXP_TABLE[step] * (1 + rest * (1 + rest * (0.5 + rest / 6)));
    mass += weight;
    weightedGaps += weight * gap;
  }
  return { mass, weightedGaps };
}

export function likeliest(logits: Float32Array, count: number): number[] {
  const top: number[] = [];
  let floor = -Infinity;
  for (let id = 0; id < logits.length; id++) {
    if (!(logits[id] > floor)) continue;
    let place = top.length;
    while (place > 0 && logits[top[place - 1]] < logits[id]) place--;
    top.splice(place, 0, id);
    if (top.length > count) top.pop();
    if (top.length === count) floor = logits[top[count - 1]];
  }
  return top;
}

export function penalise(logit: number, penalty: number): number {
  return logit > 0 ? logit / penalty : logit * penalty;
}

/**
 * Samples with temperature, then top-k, top-p and min-p. `best` has the highest logit, and `point`
 * is from 0 to 1.
 */
export function sample(
  logits: Float32Array,
  best: number,
  { temperature, topK, topP, minP = 0 }: Sampling,
  point: number,
  select = likeliest,
): number {
  if (temperature === 0) return best;
  const floor = logits[best] + NEGLIGIBLE_LOG_WEIGHT * temperature;
  const weightOf = (id: number): number => Math.exp((logits[id] - logits[best]) / temperature);
  const ranked = (ids: number[]): number[] => ids.sort((a, b) => logits[b] - logits[a]);

  let ids =
    topK > 0 && topK <= MAX_SELECTED
      ? select(logits, topK).filter((id) => logits[id] >= floor)
      : idsFrom(floor, logits);
  if (topK > MAX_SELECTED) ids = ranked(ids).slice(0, topK);
  const mass = ids.reduce((sum, id) => sum + weightOf(id), 0);
  if (topK === 0 && topP < 1) {
    // Lighter tokens cannot add up to the share that top-p leaves out, so none is in the nucleus.
    const least = logits[best] + temperature * Math.log(((1 - topP) * mass) / ids.length);
    ids = ranked(ids.filter((id) => logits[id] >= least));
  }

  if (minP > 0) ids = ids.filter((id) => weightOf(id) >= minP);

  let total = 0;
  const running = ids.map((id) => (total += weightOf(id)));
  const nucleus = running.find((sum) => sum >= topP * mass) ?? total;
  return ids[running.findIndex((sum) => sum > point * nucleus)];
}

function idsFrom(floor: number, logits: Float32Array): number[] {
  const ids: number[] = [];
  for (let id = 0; id < logits.length; id++) if (logits[id] >= floor) ids.push(id);
  return ids;
}
