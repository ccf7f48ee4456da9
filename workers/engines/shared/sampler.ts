import type { Sampling } from '../../../src/reflection/model.ts';
import type { Random } from '../../../src/reflection/random.ts';

// Relative to the best token. All that is left out weighs under a millionth, in any vocabulary.
const NEGLIGIBLE_LOG_WEIGHT = -28;

/** Temperature, then top-k, then top-p. `best` is the id with the highest logit. */
export function sample(
  logits: Float32Array,
  best: number,
  { temperature, topK, topP }: Sampling,
  random: Random,
): number {
  if (temperature === 0) return best;
  const floor = logits[best] + NEGLIGIBLE_LOG_WEIGHT * temperature;
  let ids: number[] = [];
  for (let id = 0; id < logits.length; id++) if (logits[id] >= floor) ids.push(id);
  if (topK > 0 || topP < 1) ids.sort((a, b) => logits[b] - logits[a]);
  if (topK > 0) ids = ids.slice(0, topK);

  let total = 0;
  const running = ids.map((id) => (total += Math.exp((logits[id] - logits[best]) / temperature)));
  const nucleus = running.find((mass) => mass >= topP * total)!;
  const point = random.float() * nucleus;
  return ids[running.findIndex((mass) => mass > point)];
}
