// A row of logits is filled up to a multiple of 16 with -Infinity, so that no loop needs a tail.
import { exp, MIN_EXPONENT, madd, sumOf } from './lanes';

// Float32 sums would lose the many faint tokens beside the few likely ones.
const BYTES_PER_SUM: usize = 256;

/** Writes the ids of the `count` highest logits, best first, and returns how many there are. */
export function likeliest(logits: usize, length: usize, count: usize, ids: usize): usize {
  let found: usize = 0;
  let floor: f32 = -Infinity;
  for (let first: usize = 0; first < length; first += 16) {
    const at = logits + first * 4;
    const floors = f32x4.splat(floor);
    const low = v128.or(f32x4.gt(v128.load(at), floors), f32x4.gt(v128.load(at, 16), floors));
    const high = v128.or(f32x4.gt(v128.load(at, 32), floors), f32x4.gt(v128.load(at, 48), floors));
    if (!v128.any_true(v128.or(low, high))) continue;
    for (let id = first; id < first + 16; id++) {
      const logit = load<f32>(logits + id * 4);
      if (!(logit > floor)) continue;
      let place = found < count ? found++ : count - 1;
      for (; place > 0 && logitOf(logits, ids, place - 1) < logit; place--) {
        store<usize>(ids + place * 4, load<usize>(ids + (place - 1) * 4));
      }
      store<usize>(ids + place * 4, id);
      if (found === count) floor = logitOf(logits, ids, count - 1);
    }
  }
  return found;
}

/** Writes the two `Moments` of sampler.ts, as float64. */
export function moments(logits: usize, length: usize, peak: f32, sums: usize): void {
  const peaks = f32x4.splat(peak);
  const least = f32x4.splat(MIN_EXPONENT);
  let mass: f64 = 0;
  let weightedGaps: f64 = 0;
  for (let at = logits, end = logits + length * 4; at < end;) {
    let masses = f32x4.splat(0);
    let weighted = masses;
    for (const partEnd = min(end, at + BYTES_PER_SUM); at < partEnd; at += 16) {
      const gaps = f32x4.pmax(f32x4.sub(v128.load(at), peaks), least);
      const weights = exp(gaps);
      masses = f32x4.add(masses, weights);
      weighted = madd(weights, gaps, weighted);
    }
    mass += sumOf(masses);
    weightedGaps += sumOf(weighted);
  }
  store<f64>(sums, mass);
  store<f64>(sums, weightedGaps, 8);
}

function logitOf(logits: usize, ids: usize, place: usize): f32 {
  return load<f32>(logits + load<usize>(ids + place * 4) * 4);
}
