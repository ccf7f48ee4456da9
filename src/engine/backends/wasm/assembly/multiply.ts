// Weights lie in panels of 8 outputs (see pack.ts), of type W: f32, u16 for bfloat16, or i8.
// Every output adds its inputs in order, so a token gets the same bits alone as in a tile.
import { exp, madd } from './lanes';
import { UPPER_HALVES } from './places';

const BLOCK: usize = 32;

export const STORE = 0;
export const ADD = 1;
/** A panel holds four gates and their four ups, and gives four outputs. */
export const GATE = 2;

@unmanaged
export class Product {
  weights: usize;
  weightBytes: usize;
  bias: usize;
  inputs: usize;
  input: usize;
  output: usize;
  outputStride: usize;
  tokens: usize;
  finish: i32;
}

/** Four panels, for all tokens. */
export function multiplyGroup(product: Product, group: usize): void {
  if (product.weightBytes === 2) multiplyAs<u16>(product, group * 4);
  else if (product.weightBytes === 1) multiplyAs<i8>(product, group * 4);
  else multiplyAs<f32>(product, group * 4);
}

function multiplyAs<W>(product: Product, first: usize): void {
  for (let token: usize = 0; token < product.tokens; token += 4) {
    if (token + 1 === product.tokens) oneToken<W>(product, first, token);
    else for (let panel = first; panel < first + 4; panel++) fourTokens<W>(product, panel, token);
  }
}

function scaleBytes<W>(): usize {
  return sizeof<W>() === 1 ? 32 : 0;
}

function panelBytes<W>(inputs: usize): usize {
  return inputs * 8 * sizeof<W>() + (inputs / BLOCK) * scaleBytes<W>();
}

/** Two narrow weights share each lane, as its lower and upper half. */
function pairsAt<W>(at: usize): v128 {
  return sizeof<W>() === 1 ? v128.load8x8_s(at) : v128.load(at);
}

function scaled<W>(widened: v128, scales: usize): v128 {
  if (sizeof<W>() !== 1) return widened;
  return f32x4.mul(f32x4.convert_i32x4_s(widened), v128.load(scales));
}

function lower<W>(pairs: v128, block: usize): v128 {
  return sizeof<W>() === 4 ? pairs : inline.always(scaled<W>(i32x4.shl(pairs, 16), block));
}

function upper<W>(pairs: v128, block: usize, at: usize, mask: v128): v128 {
  if (sizeof<W>() === 4) return v128.load(at, 16);
  return inline.always(scaled<W>(v128.and(pairs, mask), block + 16));
}

/** Bound by arithmetic: each weight is loaded once for four tokens. */
function fourTokens<W>(product: Product, panel: usize, token: usize): void {
  const stride = product.inputs * 4;
  const mask = v128.load(UPPER_HALVES);
  const x0 = product.input + token * stride;
  const x1 = x0 + stride;
  const x2 = x1 + stride;
  const x3 = x2 + stride;
  let a0 = v128.load(product.bias + panel * 32);
  let b0 = v128.load(product.bias + panel * 32, 16);
  let a1 = a0,
    a2 = a0,
    a3 = a0,
    b1 = b0,
    b2 = b0,
    b3 = b0;
  let at = product.weights + panel * panelBytes<W>(product.inputs);
  for (let k: usize = 0; k < stride;) {
    const block = at;
    const end = sizeof<W>() === 1 ? k + BLOCK * 4 : stride;
    at += scaleBytes<W>();
    do {
      const pairs = pairsAt<W>(at);
      const a = inline.always(lower<W>(pairs, block));
      const b = inline.always(upper<W>(pairs, block, at, mask));
      let x = v128.load32_splat(x0 + k);
      a0 = madd(a, x, a0);
      b0 = madd(b, x, b0);
      x = v128.load32_splat(x1 + k);
      a1 = madd(a, x, a1);
      b1 = madd(b, x, b1);
      x = v128.load32_splat(x2 + k);
      a2 = madd(a, x, a2);
      b2 = madd(b, x, b2);
      x = v128.load32_splat(x3 + k);
      a3 = madd(a, x, a3);
      b3 = madd(b, x, b3);
      at += 8 * sizeof<W>();
      k += 4;
    } while (k < end);
  }
  finish(product, panel, token, a0, b0);
  finish(product, panel, token + 1, a1, b1);
  finish(product, panel, token + 2, a2, b2);
  finish(product, panel, token + 3, a3, b3);
}

/** Bound by memory: four panels at once keep eight sums and four streams in flight. */
function oneToken<W>(product: Product, panel: usize, token: usize): void {
  const stride = product.inputs * 4;
  const mask = v128.load(UPPER_HALVES);
  const input = product.input + token * stride;
  const next = panelBytes<W>(product.inputs);
  const bias = product.bias + panel * 32;
  let a0 = v128.load(bias, 0),
    b0 = v128.load(bias, 16);
  let a1 = v128.load(bias, 32),
    b1 = v128.load(bias, 48);
  let a2 = v128.load(bias, 64),
    b2 = v128.load(bias, 80);
  let a3 = v128.load(bias, 96),
    b3 = v128.load(bias, 112);
  let at = product.weights + panel * next;
  for (let k: usize = 0; k < stride;) {
    const block = at;
    const end = sizeof<W>() === 1 ? k + BLOCK * 4 : stride;
    at += scaleBytes<W>();
    do {
      const x = v128.load32_splat(input + k);
      let pairs = pairsAt<W>(at);
      a0 = madd(inline.always(lower<W>(pairs, block)), x, a0);
      b0 = madd(inline.always(upper<W>(pairs, block, at, mask)), x, b0);
      pairs = pairsAt<W>(at + next);
      a1 = madd(inline.always(lower<W>(pairs, block + next)), x, a1);
      b1 = madd(inline.always(upper<W>(pairs, block + next, at + next, mask)), x, b1);
      pairs = pairsAt<W>(at + 2 * next);
      a2 = madd(inline.always(lower<W>(pairs, block + 2 * next)), x, a2);
      b2 = madd(inline.always(upper<W>(pairs, block + 2 * next, at + 2 * next, mask)), x, b2);
      pairs = pairsAt<W>(at + 3 * next);
      a3 = madd(inline.always(lower<W>(pairs, block + 3 * next)), x, a3);
      b3 = madd(inline.always(upper<W>(pairs, block + 3 * next, at + 3 * next, mask)), x, b3);
      at += 8 * sizeof<W>();
      k += 4;
    } while (k < end);
  }
  finish(product, panel, token, a0, b0);
  finish(product, panel + 1, token, a1, b1);
  finish(product, panel + 2, token, a2, b2);
  finish(product, panel + 3, token, a3, b3);
}

function finish(product: Product, panel: usize, token: usize, a: v128, b: v128): void {
  if (token >= product.tokens) return;
  const row = product.output + token * product.outputStride * 4;
  if (product.finish === GATE) {
    const gate = f32x4.div(a, f32x4.add(f32x4.splat(1), exp(f32x4.neg(a))));
    v128.store(row + panel * 16, f32x4.mul(gate, b));
    return;
  }
  const at = row + panel * 32;
  const adds = product.finish === ADD;
  v128.store(at, adds ? f32x4.add(v128.load(at), a) : a);
  v128.store(at, adds ? f32x4.add(v128.load(at, 16), b) : b, 16);
}
