// Chooses a token from the little that the GPU tells of a row of logits.
import type { Sampling } from '../../model.ts';
import { range } from '../../runtime/decoder.ts';
import { ALTERNATIVES, penalise, sample, type Choice, type Draw } from '../../runtime/sampler.ts';
import { TOP_K, TOP_K_WORDS } from './shaders/reducer.ts';

/** This many candidates keep a `TopK` under 1 KB. */
export const MAX_CANDIDATES = 120;
// This margin is far more than the rounding of the GPU's float32 sums.
const MASS_MARGIN = 1e-4;
// The GPU drops weights under exp(-80) of the raw best's, so the penalised best must be well above.
const MIN_PENALISED_WEIGHT = Math.exp(-40);

interface Candidate {
  id: number;
  logit: number;
}

/** The sums are over the whole row, with each gap taken from the best raw logit. */
export interface TopK {
  /** The sum of exp(gap), or 0 if the logits are NaN or flat. */
  mass: number;
  /** The sum of gap * exp(gap). */
  weightedGaps: number;
  /** The sum of exp(gap / temperature), after the repetition penalty. */
  temperedMass: number;
  forcedLogit: number;
  /** The candidates by raw logit, best first. A short list is either all unmasked ids, or empty. */
  candidates: Candidate[];
}

type SampledDraw = Extract<Draw, { sampling: Sampling }>;

export function penaltyOf(draw: Draw): { penalty: number; recentIds: number[] } {
  if ('id' in draw) return { penalty: 1, recentIds: [] };
  return { penalty: draw.sampling.repetitionPenalty ?? 1, recentIds: draw.recentIds ?? [] };
}

/** How many of the likeliest ids the GPU is to list for a draw. */
export function candidatesFor(draw: Draw): number {
  const enough = 'id' in draw ? 0 : enoughFor(draw);
  return Math.max(ALTERNATIVES, Math.min(enough, MAX_CANDIDATES));
}

/** Only a bare draw whose candidates must decide it can do without the sums. */
export function temperatureFor(draw: Draw): number {
  if ('id' in draw) return 1;
  return draw.bare && enoughFor(draw) <= MAX_CANDIDATES ? 0 : draw.sampling.temperature || 1;
}

export function topKWords(candidates: number): number {
  return TOP_K_WORDS + 2 * candidates;
}

export function readTopK(words: Uint32Array): TopK {
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  return {
    mass: floats[TOP_K.mass],
    weightedGaps: floats[TOP_K.weightedGaps],
    temperedMass: floats[TOP_K.temperedMass],
    forcedLogit: floats[TOP_K.forcedLogit],
    candidates: range(0, words[TOP_K.listed]).map((place) => ({
      logit: floats[topKWords(place)],
      id: words[topKWords(place) + 1],
    })),
  };
}

/** What `choose` would give for the whole row, or null if only the row can tell. */
export function chooseFrom(topK: TopK, draw: Draw, vocabulary: number): Choice | null {
  const { mass, candidates } = topK;
  if (!(mass > 0) || mass === vocabulary) {
    return { id: 0, logprob: NaN, entropyBits: NaN, alternatives: [] };
  }
  if (candidates.length === 0) return null;
  const chosen = 'id' in draw ? { id: draw.id, logit: topK.forcedLogit } : sampleFrom(topK, draw);
  if (!chosen) return null;
  if ('bare' in draw && draw.bare) {
    return { id: chosen.id, logprob: 0, entropyBits: 0, alternatives: [] };
  }
  const logMass = Math.log(mass);
  const recordOf = ({ id, logit }: Candidate): Pick<Choice, 'id' | 'logprob'> => ({
    id,
    logprob: logit - candidates[0].logit - logMass,
  });
  return {
    ...recordOf(chosen),
    entropyBits: (logMass - topK.weightedGaps / mass) / Math.LN2,
    alternatives: candidates.slice(0, ALTERNATIVES).map(recordOf),
  };
}

/** The most tokens that the settings leave to draw from. */
function limitOf({ temperature, topK }: Sampling): number {
  return temperature === 0 ? 1 : topK || Infinity;
}

/** This many candidates always decide, even if the penalty sinks every recent id. */
function enoughFor(draw: SampledDraw): number {
  return limitOf(draw.sampling) + penaltyOf(draw).recentIds.length;
}

function sampleFrom({ candidates, temperedMass }: TopK, draw: SampledDraw): Candidate | null {
  const { penalty, recentIds } = penaltyOf(draw);
  const byRank = (a: Candidate, b: Candidate): number => b.logit - a.logit || a.id - b.id;
  const isWholeRow = candidates.length < candidatesFor(draw);
  // A penalty only lowers a logit, so those that stay above the last candidate are the row's best.
  const best = candidates
    .map(({ id, logit }) => ({
      id,
      logit: recentIds.includes(id) ? Math.fround(penalise(logit, penalty)) : logit,
    }))
    .filter((each) => isWholeRow || byRank(each, candidates.at(-1)!) <= 0)
    .sort(byRank);
  const weights = best.map(({ logit }) =>
    Math.exp((logit - candidates[0].logit) / draw.sampling.temperature),
  );
  const sampling =
    isWholeRow || best.length >= limitOf(draw.sampling)
      ? draw.sampling
      : amongBest(weights, draw.sampling, temperedMass);
  if (!sampling) return null;
  // In the order of the row, which decides ties, and the draw too where the sampler ranks nothing.
  const inOrder = best.toSorted((a, b) => a.id - b.id);
  const logits = Float32Array.from(inOrder, ({ logit }) => logit);
  const { id } = inOrder[sample(logits, inOrder.indexOf(best[0]), sampling, draw.point)];
  return candidates.find((each) => each.id === id)!;
}

/** Settings that draw from the best tokens what `sampling` draws from all, if there are any. */
function amongBest(weights: number[], sampling: Sampling, temperedMass: number): Sampling | null {
  const { topK, topP, minP = 0 } = sampling;
  if (!(weights[0] >= MIN_PENALISED_WEIGHT)) return null;
  const isLastUnderMinP = weights.at(-1)! < minP * weights[0];
  if (topP >= 1) return isLastUnderMinP ? sampling : null;
  // They decide if top-p or min-p ends among them, wherever between its bounds the total mass is.
  let listed = 0;
  const running = weights.map((weight) => (listed += weight));
  const minTotal = topK > 0 ? listed : temperedMass * (1 - MASS_MARGIN);
  const [early, late] = [minTotal, temperedMass * (1 + MASS_MARGIN)].map((total) =>
    running.findIndex((mass, at) => mass >= topP * total || weights[at + 1] < minP * weights[0]),
  );
  return late >= 0 && early === late ? { ...sampling, topK: late + 1, topP: 1 } : null;
}
