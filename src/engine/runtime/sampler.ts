import type { Sampling } from '../model.ts';
import { likeliest } from './distribution.ts';

// Relative to the best token. All that is left out weighs under a millionth, in any vocabulary.
const NEGLIGIBLE_LOG_WEIGHT = -28;

/** Up to this many of the best are found in one pass, which is far quicker than sorting them all. */
export const MAX_SELECTED = 256;

/** How many of the last tokens the repetition penalty looks at, as in llama.cpp. */
export const PENALTY_WINDOW = 64;

export function penalise(logit: number, penalty: number): number {
  return logit > 0 ? logit / penalty : logit * penalty;
}

/** Temperature, then top-k, top-p and min-p. `best` has the highest logit, and `point` is from 0 to 1. */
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
