import type { Sampling } from '../../model.ts';
import type { Choice, Draw } from '../../runtime/choice.ts';
import { range } from '../../runtime/decoder.ts';
import { ALTERNATIVES } from '../../runtime/distribution.ts';
import { sample } from '../../runtime/sampler.ts';
import { REPORT, REPORT_WORDS } from './shaders/reducer.ts';

/** As many as keep a report under 1 KB. */
export const MAX_CANDIDATES = 120;
// Far more than the rounding of the GPU's float32 sums.
const MASS_MARGIN = 1e-4;

/** How many of the likeliest ids the GPU is to list for a draw. */
export function candidatesFor(draw: Draw): number {
  if ('id' in draw || draw.sampling.temperature === 0) return ALTERNATIVES;
  return Math.max(ALTERNATIVES, Math.min(draw.sampling.topK || Infinity, MAX_CANDIDATES));
}

/** Only a bare draw whose candidates must decide it can do without the sums. */
export function temperatureFor(draw: Draw): number {
  if ('id' in draw) return 1;
  return draw.bare && isBounded(draw.sampling) ? 0 : draw.sampling.temperature || 1;
}

export function reportWords(candidates: number): number {
  return REPORT_WORDS + 2 * candidates;
}

/** What `choose` would give for the row that a report is of, or null if only the row can tell. */
export function readReport(words: Uint32Array, draw: Draw, vocabulary: number): Choice | null {
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  const mass = floats[REPORT.mass];
  if (!(mass > 0) || mass === vocabulary) {
    return { id: 0, logprob: NaN, entropyBits: NaN, alternatives: [] };
  }
  const places = range(0, words[REPORT.listed]);
  if (places.length === 0) return null;
  const logits = Float32Array.from(places, (place) => floats[REPORT_WORDS + 2 * place]);
  const logMass = Math.log(mass);
  const logprobOf = (logit: number): number => logit - logits[0] - logMass;
  const candidate = (place: number): { id: number; logprob: number } => ({
    id: words[REPORT_WORDS + 2 * place + 1],
    logprob: logprobOf(logits[place]),
  });
  const summary = {
    entropyBits: (logMass - floats[REPORT.weightedGaps] / mass) / Math.LN2,
    alternatives: places.slice(0, ALTERNATIVES).map(candidate),
  };
  if ('id' in draw) {
    return { id: draw.id, logprob: logprobOf(floats[REPORT.forcedLogit]), ...summary };
  }
  const sampling = amongCandidates(logits, draw.sampling, floats[REPORT.temperedMass]);
  if (!sampling) return null;
  const { id, logprob } = candidate(sample(logits, 0, sampling, draw.point));
  return draw.bare
    ? { id, logprob: 0, entropyBits: 0, alternatives: [] }
    : { id, logprob, ...summary };
}

function isBounded({ temperature, topK }: Sampling): boolean {
  return temperature === 0 || (topK > 0 && topK <= MAX_CANDIDATES);
}

/** Settings that draw from the best `logits` what `sampling` draws from all, if there are any. */
function amongCandidates(
  logits: Float32Array,
  sampling: Sampling,
  temperedMass: number,
): Sampling | null {
  if (isBounded(sampling)) return sampling;
  const { temperature, topK, topP } = sampling;
  // The candidates decide if the nucleus ends among them, wherever between its bounds the total is.
  let listed = 0;
  const running = Array.from(
    logits,
    (logit) => (listed += Math.exp((logit - logits[0]) / temperature)),
  );
  const least = topK > 0 ? listed : temperedMass * (1 - MASS_MARGIN);
  const [early, late] = [least, temperedMass * (1 + MASS_MARGIN)].map((total) =>
    running.findIndex((mass) => mass >= topP * total),
  );
  return late >= 0 && early === late ? { temperature, topK: late + 1, topP: 1 } : null;
}
