/** `a * b + c`, in one rounding where the browser has relaxed SIMD. */
export function madd(a: v128, b: v128, c: v128): v128 {
  return ASC_FEATURE_RELAXED_SIMD ? f32x4.relaxed_madd(a, b, c) : f32x4.add(f32x4.mul(a, b), c);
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
