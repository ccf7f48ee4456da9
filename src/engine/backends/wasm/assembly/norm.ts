import { madd, sumOf } from './lanes';

/** RMS norm of `width` values, in a row that is padded with zeros to `padded`. */
export function normalise(
  from: usize,
  to: usize,
  scale: usize,
  width: usize,
  padded: usize,
  epsilon: f32,
): void {
  let squares = f32x4.splat(0);
  for (let at: usize = 0; at < padded * 4; at += 16) {
    const values = v128.load(from + at);
    squares = madd(values, values, squares);
  }
  const factor = f32x4.splat(1 / sqrt<f32>(sumOf(squares) / f32(width) + epsilon));
  for (let at: usize = 0; at < padded * 4; at += 16) {
    v128.store(to + at, f32x4.mul(f32x4.mul(v128.load(from + at), factor), v128.load(scale + at)));
  }
}
