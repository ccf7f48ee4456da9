// In a page, each layer's heads follow each other: keys as [dimension, token], so that a query
// meets 16 tokens with no sum across lanes, and then values as [token, dimension].
import { exp, madd, sumOf } from './lanes';
import { normalise } from './norm';

const PAGE_TOKENS: usize = 16;

@unmanaged
export class Attention {
  heads: usize;
  kvHeads: usize;
  headSize: usize;
  epsilon: f32;
  cos: usize;
  sin: usize;
  /** For each token of the pass, its position and the address of its list of pages' addresses. */
  places: usize;
  /** Each token's queries, keys and values. */
  projected: usize;
  projectedStride: usize;
  output: usize;
  outputStride: usize;
  layer: usize;
  /** Zero where heads have no norms. */
  queryNorm: usize;
  keyNorm: usize;
}

/** Norms and rotates a token's queries and keys, and writes its keys and values to their page. */
export function remember(attention: Attention, token: usize): void {
  const headSize = attention.headSize;
  const bytes = headSize * 4;
  const position = load<usize>(attention.places + token * 8);
  const pages = load<usize>(attention.places + token * 8, 4);
  const row = attention.projected + token * attention.projectedStride * 4;
  for (let head: usize = 0; head < attention.heads + attention.kvHeads; head++) {
    const at = row + head * bytes;
    const norm = head < attention.heads ? attention.queryNorm : attention.keyNorm;
    if (norm) normalise(at, at, norm, headSize, headSize, attention.epsilon);
    rotate(attention, at, position);
  }
  const page = load<usize>(pages + (position / PAGE_TOKENS) * 4);
  const slot = position % PAGE_TOKENS;
  for (let head: usize = 0; head < attention.kvHeads; head++) {
    const key = row + (attention.heads + head) * bytes;
    const value = key + attention.kvHeads * bytes;
    const keys = page + placeInPage(attention, head);
    const values = keys + (PAGE_TOKENS + slot) * bytes;
    for (let at: usize = 0; at < bytes; at += 4) {
      store<f32>(keys + at * PAGE_TOKENS + slot * 4, load<f32>(key + at));
    }
    for (let at: usize = 0; at < bytes; at += 16) v128.store(values + at, v128.load(value + at));
  }
}

/** One head of one token. `scores` is this thread's own. */
export function attend(attention: Attention, task: usize, scores: usize): void {
  const token = task / attention.heads;
  const head = task % attention.heads;
  const bytes = attention.headSize * 4;
  const length = load<usize>(attention.places + token * 8) + 1;
  const pages = load<usize>(attention.places + token * 8, 4);
  const keys = placeInPage(attention, head / (attention.heads / attention.kvHeads));
  const query = attention.projected + token * attention.projectedStride * 4 + head * bytes;

  for (let first: usize = 0; first < length; first += PAGE_TOKENS) {
    const page = load<usize>(pages + (first / PAGE_TOKENS) * 4);
    scorePage(query, page + keys, bytes, scores + first * 4);
  }
  const total = soften(scores, length, 1 / sqrt<f32>(f32(attention.headSize)));
  const output = attention.output + token * attention.outputStride * 4 + head * bytes;
  for (let at: usize = 0; at < bytes; at += 128) {
    const values = keys + PAGE_TOKENS * bytes + at;
    blend(scores, length, pages, values, bytes, output + at, bytes - at, 1 / total);
  }
}

function placeInPage(attention: Attention, head: usize): usize {
  return (attention.layer * attention.kvHeads + head) * 2 * PAGE_TOKENS * attention.headSize * 4;
}

function rotate(attention: Attention, head: usize, position: usize): void {
  const half = attention.headSize * 2;
  for (let at: usize = 0; at < half; at += 16) {
    const cos = v128.load(attention.cos + position * half + at);
    const sin = v128.load(attention.sin + position * half + at);
    const first = v128.load(head + at);
    const second = v128.load(head + half + at);
    v128.store(head + at, f32x4.sub(f32x4.mul(first, cos), f32x4.mul(second, sin)));
    v128.store(head + half + at, f32x4.add(f32x4.mul(second, cos), f32x4.mul(first, sin)));
  }
}

/** Even and odd dimensions are summed apart, to keep eight sums in flight. */
function scorePage(query: usize, keys: usize, bytes: usize, scores: usize): void {
  let a0 = f32x4.splat(0),
    a1 = a0,
    a2 = a0,
    a3 = a0,
    b0 = a0,
    b1 = a0,
    b2 = a0,
    b3 = a0;
  for (const end = query + bytes; query < end; query += 8, keys += 128) {
    const even = v128.load32_splat(query);
    const odd = v128.load32_splat(query, 4);
    a0 = madd(even, v128.load(keys, 0), a0);
    a1 = madd(even, v128.load(keys, 16), a1);
    a2 = madd(even, v128.load(keys, 32), a2);
    a3 = madd(even, v128.load(keys, 48), a3);
    b0 = madd(odd, v128.load(keys, 64), b0);
    b1 = madd(odd, v128.load(keys, 80), b1);
    b2 = madd(odd, v128.load(keys, 96), b2);
    b3 = madd(odd, v128.load(keys, 112), b3);
  }
  v128.store(scores, f32x4.add(a0, b0), 0);
  v128.store(scores, f32x4.add(a1, b1), 16);
  v128.store(scores, f32x4.add(a2, b2), 32);
  v128.store(scores, f32x4.add(a3, b3), 48);
}

/** Turns scores into the numerators of their softmax, and returns the denominator. */
function soften(scores: usize, length: usize, scale: f32): f32 {
  const end = scores + length * 4;
  // The slots after the token may hold anything, such as a guess that was taken back.
  v128.store(end, f32x4.splat(-Infinity));
  let peaks = f32x4.splat(-Infinity);
  for (let at = scores; at < end; at += 16) peaks = f32x4.pmax(peaks, v128.load(at));
  peaks = f32x4.pmax(peaks, v128.shuffle<f32>(peaks, peaks, 2, 3, 0, 1));
  peaks = f32x4.pmax(peaks, v128.shuffle<f32>(peaks, peaks, 1, 0, 3, 2));
  let totals = f32x4.splat(0);
  for (let at = scores; at < end; at += 16) {
    const weights = exp(f32x4.mul(f32x4.sub(v128.load(at), peaks), f32x4.splat(scale)));
    v128.store(at, weights);
    totals = f32x4.add(totals, weights);
  }
  return sumOf(totals);
}

/** Sums 32 dimensions of the values. Of a smaller head it reads too many, and stores `left` bytes. */
function blend(
  weights: usize,
  length: usize,
  pages: usize,
  values: usize,
  bytes: usize,
  output: usize,
  left: usize,
  factor: f32,
): void {
  let s0 = f32x4.splat(0),
    s1 = s0,
    s2 = s0,
    s3 = s0,
    s4 = s0,
    s5 = s0,
    s6 = s0,
    s7 = s0;
  for (const end = weights + length * 4; weights < end; pages += 4) {
    const pageEnd = min(end, weights + PAGE_TOKENS * 4);
    for (let at = load<usize>(pages) + values; weights < pageEnd; weights += 4, at += bytes) {
      const weight = v128.load32_splat(weights);
      s0 = madd(weight, v128.load(at, 0), s0);
      s1 = madd(weight, v128.load(at, 16), s1);
      s2 = madd(weight, v128.load(at, 32), s2);
      s3 = madd(weight, v128.load(at, 48), s3);
      s4 = madd(weight, v128.load(at, 64), s4);
      s5 = madd(weight, v128.load(at, 80), s5);
      s6 = madd(weight, v128.load(at, 96), s6);
      s7 = madd(weight, v128.load(at, 112), s7);
    }
  }
  storeScaled(output, s0, s1, factor);
  if (left > 32) storeScaled(output + 32, s2, s3, factor);
  if (left > 64) storeScaled(output + 64, s4, s5, factor);
  if (left > 96) storeScaled(output + 96, s6, s7, factor);
}

function storeScaled(at: usize, first: v128, second: v128, factor: f32): void {
  v128.store(at, f32x4.mul(first, f32x4.splat(factor)));
  v128.store(at, f32x4.mul(second, f32x4.splat(factor)), 16);
}
