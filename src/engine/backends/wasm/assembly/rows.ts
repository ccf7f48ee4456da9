// The ops that take one row at a time. A row is padded with zeros to a whole number of vectors.
import { panelBytes } from './formats';
import { quantiseRow, TOKEN_STRIDE } from './activations';
import { exp, madd, sumOf } from './lanes';
import { asFloats } from './matmul';

@unmanaged
export class Token {
  /** The id is negative for a token that brings its own embedding. */
  id: i32;
  position: i32;
  /** The addresses of its sequence's pages. */
  pages: usize;
  hasAdapter: i32;
  /** Its place in the pass, which is how a list of the tokens with a draw finds their rows. */
  index: usize;
}

export function tokenAt(tokens: usize, row: usize): Token {
  return changetype<Token>(tokens + row * offsetof<Token>());
}

/** What each of these ops is given. It reads the fields that it has a use for. */
@unmanaged
export class RowOp {
  tokens: usize;
  width: usize;
  /** In bytes, of the inputs and the output alike. */
  stride: usize;
  first: usize;
  second: usize;
  output: usize;
  /** Gains, rotary waves or a table. */
  weights: usize;
  /** The length of a norm's run or of a head, or else the format of the weights. */
  size: usize;
  pairs: usize;
  factor: f32;
}

export function embed(op: RowOp, row: usize, scratch: usize): void {
  const id = tokenAt(op.tokens, row).id;
  const to = op.output + row * op.stride;
  for (let at: usize = 0; at < op.stride; at += 16) v128.store(to + at, f32x4.splat(0));
  if (id < 0) return;
  const format = i32(op.size);
  const panel = op.weights + usize(id / 8) * panelBytes(format, op.width);
  const from = asFloats(format, panel, op.width, scratch) + 4 * (id % 8);
  for (let at: usize = 0; at < op.width; at++) {
    store<f32>(to + 4 * at, op.factor * load<f32>(from + 32 * at));
  }
}

export function rmsNorm(op: RowOp, row: usize): void {
  const bytes = op.size * 4;
  const gains = op.weights;
  for (let run: usize = 0; run < op.width * 4; run += bytes) {
    const from = op.first + row * op.stride + run;
    const to = op.output + row * op.stride + run;
    let squares = f32x4.splat(0);
    for (let at: usize = 0; at < bytes; at += 16) {
      const values = v128.load(from + at);
      squares = madd(values, values, squares);
    }
    const factor = f32x4.splat(1 / sqrt<f32>(sumOf(squares) / f32(op.size) + op.factor));
    for (let at: usize = 0; at < bytes; at += 16) {
      v128.store(
        to + at,
        f32x4.mul(f32x4.mul(v128.load(from + at), factor), v128.load(gains + at)),
      );
    }
  }
}

export function rope(op: RowOp, row: usize): void {
  const half = op.pairs * 4;
  const waves = op.weights + row * 2 * half;
  for (let head: usize = 0; head < op.width * 4; head += op.size * 4) {
    const from = op.first + row * op.stride + head;
    const to = op.output + row * op.stride + head;
    for (let at: usize = 0; at < half; at += 16) {
      const cos = v128.load(waves + at);
      const sin = v128.load(waves + half + at);
      const first = v128.load(from + at);
      const second = v128.load(from + half + at);
      v128.store(to + at, f32x4.sub(f32x4.mul(first, cos), f32x4.mul(second, sin)));
      v128.store(to + half + at, f32x4.add(f32x4.mul(second, cos), f32x4.mul(first, sin)));
    }
    copy(from + 2 * half, to + 2 * half, op.size * 4 - 2 * half);
  }
}

/** Both activations are x times a sigmoid: of x itself, or of the cubic that GELU gives to tanh. */
export function glu(op: RowOp, row: usize, isGelu: bool): void {
  const gates = op.first + row * op.stride;
  const ups = op.second + row * op.stride;
  const to = op.output + row * op.stride;
  const linear = f32x4.splat(isGelu ? -1.5957691216 : -1);
  const cubic = f32x4.splat(isGelu ? -0.0713548163 : 0);
  for (let at: usize = 0, end = op.width * 4; at < end; at += 16) {
    const x = v128.load(gates + at);
    const power = f32x4.mul(x, madd(f32x4.mul(x, x), cubic, linear));
    const gate = f32x4.div(x, f32x4.add(f32x4.splat(1), exp(power)));
    v128.store(to + at, f32x4.mul(gate, v128.load(ups + at)));
  }
}

/** gains * first + factor * second, where there may be no gains. */
export function add(op: RowOp, row: usize): void {
  const first = op.first + row * op.stride;
  const second = op.second + row * op.stride;
  const to = op.output + row * op.stride;
  const gains = op.weights;
  const factor = f32x4.splat(op.factor);
  for (let at: usize = 0, end = op.width * 4; at < end; at += 16) {
    const base = gains
      ? f32x4.mul(v128.load(first + at), v128.load(gains + at))
      : v128.load(first + at);
    v128.store(to + at, madd(v128.load(second + at), factor, base));
  }
}

export function lora(op: RowOp, row: usize): void {
  if (tokenAt(op.tokens, row).hasAdapter) add(op, row);
  else copy(op.first + row * op.stride, op.output + row * op.stride, op.stride);
}

export function selectRow(op: RowOp, row: usize): void {
  copy(
    op.first + tokenAt(op.tokens, row).index * op.stride,
    op.output + row * op.stride,
    op.stride,
  );
}

export function quantise(op: RowOp, row: usize): void {
  quantiseRow(i32(op.size), op.first + row * op.stride, op.width, op.output + row * TOKEN_STRIDE);
}

/** `memory.copy` on a shared memory goes a byte or a word at a time. */
function copy(from: usize, to: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(to + at, v128.load(from + at));
}
