export const ALTERNATIVES = 5;

// Math.exp was a tenth of a batched step. A table and a cubic are right to 1e-11 and far quicker.
const STEPS_PER_NAT = 256;
const FARTHEST_GAP = 40;
const EXP_TABLE = Float64Array.from({ length: FARTHEST_GAP * STEPS_PER_NAT + 1 }, (_, step) =>
  Math.exp(-step / STEPS_PER_NAT),
);

/** What a token record needs from one position's raw logits. */
export interface Distribution {
  /** NaN where the logits are nonsense. */
  entropyBits: number;
  /** The likeliest ids, best first; a tie goes to the lower id. */
  top: number[];
  logprobOf(id: number): number;
}

/** Sums over the vocabulary, of exp(gap) and of exp(gap) times gap, where gap is logit less peak. */
export interface Moments {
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
    if (gap < -FARTHEST_GAP) continue;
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
