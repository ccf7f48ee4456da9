import { HALF_BIAS, HALF_FIELDS, MIN_NORMAL_HALF, SIGNS } from './addresses';

/** `a * b + c`, in one rounding where the browser has relaxed SIMD. */
export function madd(a: v128, b: v128, c: v128): v128 {
  return ASC_FEATURE_RELAXED_SIMD ? f32x4.relaxed_madd(a, b, c) : f32x4.add(f32x4.mul(a, b), c);
}

/** Each index is under 16. */
export function lookUp(table: v128, indices: v128): v128 {
  return ASC_FEATURE_RELAXED_SIMD
    ? i8x16.relaxed_swizzle(table, indices)
    : i8x16.swizzle(table, indices);
}

/** The float16 in the upper half of each word, found without a subnormal float32, which is slow. */
export function upperHalves(words: v128): v128 {
  const fields = v128.and(i32x4.shr_u(words, 3), v128.load(HALF_FIELDS));
  const normal = i32x4.add(fields, v128.load(HALF_BIAS));
  // This is the value of a subnormal half, and no less than that of any other.
  const subnormal = f32x4.add(normal, f32x4.sub(normal, v128.load(MIN_NORMAL_HALF)));
  return v128.or(f32x4.pmin(normal, subnormal), v128.and(words, v128.load(SIGNS)));
}

/** Likewise for a half that has no subnormals. Its exponent is left as it is, for the caller to undo. */
export function normalHalves(words: v128, signedFields: v128): v128 {
  return v128.and(i32x4.shr_s(words, 3), signedFields);
}

/** The largest lane, in all four. */
export function largest(lanes: v128): v128 {
  const pairs = f32x4.pmax(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.pmax(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2));
}

export function sumOf(lanes: v128): f32 {
  const low = f32x4.extract_lane(lanes, 0) + f32x4.extract_lane(lanes, 1);
  return low + (f32x4.extract_lane(lanes, 2) + f32x4.extract_lane(lanes, 3));
}

/** Below this, e to the power is no longer a normal float32. */
export const MIN_EXPONENT: f32 = -87;

/** Right to about 2e-7 of its value. NaN stays NaN. */
export function exp(power: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(power, f32x4.splat(MIN_EXPONENT)), f32x4.splat(88));
  const twos = f32x4.nearest(f32x4.mul(x, f32x4.splat(Mathf.LOG2E)));
  // ln 2 in two parts, the first of which multiplies exactly.
  let rest = madd(twos, f32x4.splat(-0.693359375), x);
  rest = madd(twos, f32x4.splat(2.1219444e-4), rest);
  let series = madd(rest, f32x4.splat(1.0 / 720), f32x4.splat(1.0 / 120));
  series = madd(rest, series, f32x4.splat(1.0 / 24));
  series = madd(rest, series, f32x4.splat(1.0 / 6));
  series = madd(rest, series, f32x4.splat(0.5));
  series = madd(rest, series, f32x4.splat(1));
  series = madd(rest, series, f32x4.splat(1));
  // Adding 2^23 leaves the biased exponent in the lowest bits.
  return f32x4.mul(series, i32x4.shl(f32x4.add(twos, f32x4.splat(8388608 + 127)), 23));
}

export function storePair(to: usize, a: v128, b: v128): void {
  v128.store(to, a);
  v128.store(to, b, 16);
}
