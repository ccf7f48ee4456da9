import { Fault } from '../../../src/reflection/fault.ts';

const ALTERNATIVES = 5;

// Math.exp was a tenth of a batched step. A table and a cubic are right to 1e-11 and far quicker.
const STEPS_PER_NAT = 256;
const FARTHEST_GAP = 40;
const EXP_TABLE = Float64Array.from({ length: FARTHEST_GAP * STEPS_PER_NAT + 1 }, (_, step) =>
  Math.exp(-step / STEPS_PER_NAT),
);

/** What a token record needs from one position's raw logits. */
export interface Distribution {
  entropyBits: number;
  /** The likeliest ids, best first; a tie goes to the lower id. */
  top: number[];
  logprobOf(id: number): number;
}

export function summarise(logits: Float32Array): Distribution {
  const top = likeliest(logits);
  const peak = logits[top[0]];
  const { mass, weightedGaps } = moments(logits, peak);
  // A failed GPU allocation gives all-equal logits, which must not pass for doubt.
  if (!Number.isFinite(mass) || mass === logits.length) {
    throw new Fault(
      'bad-logits',
      'The model computed nonsense (NaN or flat logits), so its output cannot be trusted. Try again, or choose another model or device.',
    );
  }
  const logMass = Math.log(mass);
  return {
    entropyBits: (logMass - weightedGaps / mass) / Math.LN2,
    top,
    logprobOf: (id) => logits[id] - peak - logMass,
  };
}

// These two loops run over the whole vocabulary for each token, and a closure would slow them.
function moments(logits: Float32Array, peak: number): { mass: number; weightedGaps: number } {
  let mass = 0;
  let weightedGaps = 0;
  for (let id = 0; id < logits.length; id++) {
    const gap = logits[id] - peak;
    if (gap < -FARTHEST_GAP) continue;
    const step = (-gap * STEPS_PER_NAT) | 0;
    const rest = gap + step / STEPS_PER_NAT;
    const weight = EXP_TABLE[step] * (1 + rest * (1 + rest * (0.5 + rest / 6)));
    mass += weight;
    weightedGaps += weight * gap;
  }
  return { mass, weightedGaps };
}

function likeliest(logits: Float32Array): number[] {
  const top: number[] = [];
  let floor = -Infinity;
  for (let id = 0; id < logits.length; id++) {
    if (!(logits[id] > floor)) continue;
    let place = top.length;
    while (place > 0 && logits[top[place - 1]] < logits[id]) place--;
    top.splice(place, 0, id);
    if (top.length > ALTERNATIVES) top.pop();
    if (top.length === ALTERNATIVES) floor = logits[top[ALTERNATIVES - 1]];
  }
  return top;
}
