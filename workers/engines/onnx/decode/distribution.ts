import { Fault } from '../../../../src/reflection/fault.ts';

const ALTERNATIVES = 5;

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
  let mass = 0;
  let weightedGaps = 0;
  for (let id = 0; id < logits.length; id++) {
    const gap = logits[id] - peak;
    if (gap === -Infinity) continue;
    const weight = Math.exp(gap);
    mass += weight;
    weightedGaps += weight * gap;
  }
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

function likeliest(logits: Float32Array): number[] {
  const top: number[] = [];
  let floor = -Infinity;
  for (let id = 0; id < logits.length; id++) {
    if (!(logits[id] > floor)) continue;
    const place = top.findLastIndex((other) => logits[other] >= logits[id]) + 1;
    top.splice(place, 0, id);
    if (top.length > ALTERNATIVES) top.pop();
    if (top.length === ALTERNATIVES) floor = logits[top[ALTERNATIVES - 1]];
  }
  return top;
}
