// Rounds float weights to GGUF's blocks, 256 weights at a time. It is a module of its own, with its
// own memory. Each scale is the best of several by least squares, with more say for large weights.
import { BF16, F16, Q4_K, Q5_0, Q6_K } from './formats';
import { largest, sumOf } from './lanes';

const VALUES = memory.data(1024, 16);
const IMPORTANCE = memory.data(128, 16);
const CODES = memory.data(256, 16);
const SCALES = memory.data(64, 16);
const MINIMUMS = memory.data(32, 16);

export const HEAP = __heap_base;

const TWO_TO_112: f32 = 5.192296858534828e33;

// What `fit` last found: weighted sums over a group, of codes, their squares, and code times value.
let sumCodes: f32 = 0;
let sumSquares: f32 = 0;
let sumProducts: f32 = 0;

/** `count` is a whole number of the format's blocks. Returns false if a weight is not finite. */
export function quantise(source: i32, from: usize, count: usize, format: i32, to: usize): bool {
  const span: usize = format === Q4_K || format === Q6_K ? 256 : 32;
  for (let done: usize = 0; done < count; done += span) {
    if (!widen(source, from + done * (source === F16 || source === BF16 ? 2 : 4), span))
      return false;
    if (format === Q4_K) to = writeQ4K(to);
    else if (format === Q6_K) to = writeQ6K(to);
    else if (format === Q5_0) to = writeQ5(to);
    else to = writeQ8(to);
  }
  return true;
}

function widen(source: i32, from: usize, count: usize): bool {
  let finite = i32x4.splat(-1);
  for (let at: usize = 0; at < count; at += 4) {
    let values: v128;
    if (source === BF16) values = i32x4.shl(v128.load16x4_u(from + 2 * at), 16);
    else if (source !== F16) values = v128.load(from + 4 * at);
    else {
      const bits = v128.and(i32x4.shl(v128.load16x4_s(from + 2 * at), 13), i32x4.splat(0x8fffe000));
      values = f32x4.mul(bits, f32x4.splat(TWO_TO_112));
    }
    finite = v128.and(finite, f32x4.lt(f32x4.abs(values), f32x4.splat(65536)));
    v128.store(VALUES + 4 * at, values);
  }
  return i32x4.all_true(finite);
}

function writeQ8(to: usize): usize {
  const scale = storeHalf(to, abs(extreme(VALUES, 32)) / 127);
  encode(0, 32, scale, 0, -127, 127);
  v128.store(to, v128.load(CODES), 2);
  v128.store(to, v128.load(CODES, 16), 18);
  return to + 34;
}

function writeQ5(to: usize): usize {
  const scale = storeHalf(to, symmetricScale(VALUES, 32, 16));
  encode(0, 32, scale, 16 * scale, 0, 31);
  const first = v128.load(CODES);
  const second = v128.load(CODES, 16);
  store<u16>(to, i8x16.bitmask(i16x8.shl(first, 3)), 2);
  store<u16>(to, i8x16.bitmask(i16x8.shl(second, 3)), 4);
  v128.store(to, nibbles(first, second), 6);
  return to + 22;
}

function writeQ6K(to: usize): usize {
  for (let group: usize = 0; group < 16; group++) {
    store<f32>(SCALES + 4 * group, symmetricScale(VALUES + 64 * group, 16, 32));
  }
  const unit = storeHalf(to + 208, extreme(SCALES, 16) / -128);
  for (let group: usize = 0; group < 16; group++) {
    const multiple = clamp(nearest(ratio(load<f32>(SCALES + 4 * group), unit)), -128, 127);
    store<i8>(to + group, i32(multiple), 192);
    encode(16 * group, 16, unit * multiple, 32 * unit * multiple, 0, 63);
  }
  for (let part: usize = 0; part < 4; part++) {
    const codes = CODES + 128 * (part >> 1) + 16 * (part & 1);
    const low = to + 64 * (part >> 1) + 16 * (part & 1);
    v128.store(low, nibbles(v128.load(codes), v128.load(codes, 64)));
    v128.store(low, nibbles(v128.load(codes, 32), v128.load(codes, 96)), 32);
    let tops = i32x4.splat(0);
    for (let quarter = 0; quarter < 4; quarter++) {
      const top = v128.and(i16x8.shr_u(v128.load(codes + 32 * quarter), 4), i8x16.splat(3));
      tops = v128.or(tops, i16x8.shl(top, 2 * quarter));
    }
    v128.store(to + 16 * part, tops, 128);
  }
  return to + 210;
}

function writeQ4K(to: usize): usize {
  for (let group: usize = 0; group < 8; group++) fitAffine(group);
  const unit = storeHalf(to, extreme(SCALES, 8) / 63);
  const minimumUnit = storeHalf(to + 2, extreme(MINIMUMS, 8) / 63);
  for (let group: usize = 0; group < 8; group++) {
    // Both are rounded to six bits, each whichever way leaves the lesser error.
    const values = VALUES + 128 * group;
    const lowScale = floor(ratio(load<f32>(SCALES + 4 * group), unit));
    const lowMinimum = floor(ratio(load<f32>(MINIMUMS + 4 * group), minimumUnit));
    let scale = 0;
    let minimum = 0;
    let least: f32 = 0;
    weigh(values, 32);
    for (let way = 0; way < 4; way++) {
      const s = clamp(lowScale + f32(way & 1), 0, 63);
      const m = clamp(lowMinimum + f32(way >> 1), 0, 63);
      const error = errorOf(values, unit * s, minimumUnit * m);
      if (way > 0 && error >= least) continue;
      least = error;
      scale = i32(s);
      minimum = i32(m);
    }
    encode(32 * group, 32, unit * f32(scale), minimumUnit * f32(minimum), 0, 15);
    const at = to + 4 + (group & 3);
    if (group < 4) {
      store<u8>(at, scale);
      store<u8>(at, minimum, 4);
    } else {
      store<u8>(at, i32(load<u8>(at)) | ((scale >> 4) << 6));
      store<u8>(at, i32(load<u8>(at, 4)) | ((minimum >> 4) << 6), 4);
      store<u8>(at, (scale & 15) | ((minimum & 15) << 4), 8);
    }
  }
  for (let part: usize = 0; part < 8; part++) {
    const codes = CODES + 64 * (part >> 1) + 16 * (part & 1);
    v128.store(to + 16 * part, nibbles(v128.load(codes), v128.load(codes, 32)), 16);
  }
  return to + 144;
}

/** Finds the scale and the minimum for which a group is nearest to scale * code - minimum. */
function fitAffine(group: usize): void {
  const values = VALUES + 128 * group;
  weigh(values, 32);
  let lows = f32x4.splat(0);
  let highs = v128.load(values);
  let weights = lows;
  let weighted = lows;
  for (let at: usize = 0; at < 128; at += 16) {
    const x = v128.load(values + at);
    lows = f32x4.pmin(lows, x);
    highs = f32x4.pmax(highs, x);
    weights = f32x4.add(weights, v128.load(IMPORTANCE + at));
    weighted = f32x4.add(weighted, f32x4.mul(x, v128.load(IMPORTANCE + at)));
  }
  const depth = highest(f32x4.neg(lows));
  const range = highest(highs) + depth;
  const sumWeights = sumOf(weights);
  const sumValues = sumOf(weighted);
  let bestScale = range / 15;
  let bestOffset = -depth;
  let bestGain: f32 = 0;
  for (let steps: f32 = 14; steps < 16.6 && range > 0; steps += 0.25) {
    fit(values, 32, steps / range, depth, 0, 15);
    const determinant = sumWeights * sumSquares - sumCodes * sumCodes;
    const offset = min<f32>(0, ratio(sumSquares * sumValues - sumCodes * sumProducts, determinant));
    const scale = ratio(sumProducts - offset * sumCodes, sumSquares);
    // At the optimum, this is by how much the squared error is less than that of all zeros.
    const gain = scale * sumProducts + offset * sumValues;
    if (gain <= bestGain || scale < 0) continue;
    bestGain = gain;
    bestScale = scale;
    bestOffset = offset;
  }
  store<f32>(SCALES + 4 * group, bestScale);
  store<f32>(MINIMUMS + 4 * group, -bestOffset);
}

/** For codes from -`levels` to `levels` - 1. The extreme weight goes to the longer side. */
function symmetricScale(values: usize, count: usize, levels: f32): f32 {
  weigh(values, count);
  const peak = extreme(values, count);
  let best: f32 = 0;
  let bestGain: f32 = 0;
  for (let steps = levels - 2; steps < levels + 0.9 && peak !== 0; steps += 0.25) {
    fit(values, count, -steps / peak, 0, -levels, levels - 1);
    const scale = ratio(sumProducts, sumSquares);
    if (scale * sumProducts <= bestGain) continue;
    bestGain = scale * sumProducts;
    best = scale;
  }
  return best;
}

function weigh(values: usize, count: usize): void {
  let squares = f32x4.splat(0);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    squares = f32x4.add(squares, f32x4.mul(v128.load(values + at), v128.load(values + at)));
  }
  const typical = f32x4.splat(sqrt(sumOf(squares) / f32(count)));
  for (let at: usize = 0; at < 4 * count; at += 16) {
    v128.store(IMPORTANCE + at, f32x4.add(typical, f32x4.abs(v128.load(values + at))));
  }
}

function codesOf(x: v128, inverse: f32, minimum: f32, low: f32, high: f32): v128 {
  const exact = f32x4.mul(f32x4.add(x, f32x4.splat(minimum)), f32x4.splat(inverse));
  return f32x4.pmin(f32x4.pmax(f32x4.nearest(exact), f32x4.splat(low)), f32x4.splat(high));
}

function fit(values: usize, count: usize, inverse: f32, minimum: f32, low: f32, high: f32): void {
  let codes = f32x4.splat(0);
  let squares = codes;
  let products = codes;
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const x = v128.load(values + at);
    const code = codesOf(x, inverse, minimum, low, high);
    const weighted = f32x4.mul(code, v128.load(IMPORTANCE + at));
    codes = f32x4.add(codes, weighted);
    squares = f32x4.add(squares, f32x4.mul(weighted, code));
    products = f32x4.add(products, f32x4.mul(weighted, x));
  }
  sumCodes = sumOf(codes);
  sumSquares = sumOf(squares);
  sumProducts = sumOf(products);
}

function errorOf(values: usize, scale: f32, minimum: f32): f32 {
  const inverse = ratio(1, scale);
  let errors = f32x4.splat(0);
  for (let at: usize = 0; at < 128; at += 16) {
    const x = v128.load(values + at);
    const scaled = f32x4.mul(codesOf(x, inverse, minimum, 0, 15), f32x4.splat(scale));
    const gap = f32x4.sub(f32x4.add(x, f32x4.splat(minimum)), scaled);
    errors = f32x4.add(errors, f32x4.mul(f32x4.mul(gap, gap), v128.load(IMPORTANCE + at)));
  }
  return sumOf(errors);
}

/** Writes a byte in CODES for each of `count` values from `first` on. */
function encode(first: usize, count: usize, scale: f32, minimum: f32, low: f32, high: f32): void {
  const inverse = ratio(1, scale);
  for (let at = first; at < first + count; at += 4) {
    const codes = codesOf(v128.load(VALUES + 4 * at), inverse, minimum, low, high);
    const halves = i16x8.narrow_i32x4_s(i32x4.trunc_sat_f32x4_s(codes), codes);
    v128.store32_lane(CODES + at, i8x16.narrow_i16x8_s(halves, halves), 0);
  }
}

/** The value that is farthest from zero, with its sign. */
function extreme(values: usize, count: usize): f32 {
  let lows = f32x4.splat(0);
  let highs = lows;
  for (let at: usize = 0; at < 4 * count; at += 16) {
    lows = f32x4.pmin(lows, v128.load(values + at));
    highs = f32x4.pmax(highs, v128.load(values + at));
  }
  const depth = highest(f32x4.neg(lows));
  const height = highest(highs);
  return depth > height ? -depth : height;
}

/** Returns the value that the stored float16 has. */
function storeHalf(at: usize, value: f32): f32 {
  const bits = min((reinterpret<i32>(abs(value) / TWO_TO_112) + 0x1000) >> 13, 0x7bff);
  store<u16>(at, bits | (value < 0 ? 0x8000 : 0));
  return copysign(reinterpret<f32>(bits << 13) * TWO_TO_112, value);
}

function nibbles(low: v128, high: v128): v128 {
  return v128.bitselect(low, i16x8.shl(high, 4), i8x16.splat(15));
}

function highest(lanes: v128): f32 {
  return f32x4.extract_lane(largest(lanes), 0);
}

function ratio(a: f32, b: f32): f32 {
  return b === 0 ? 0 : a / b;
}

function clamp(value: f32, low: f32, high: f32): f32 {
  return min(max(value, low), high);
}
