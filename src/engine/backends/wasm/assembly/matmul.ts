// Picks the kernel for a matrix by its format, and by the number of rows in the pass.
import { ZEROS } from './addresses';
import { TOKEN_STRIDE } from './activations';
import { multiplyFloatRow, multiplyFloatTile, widenPanel } from './float';
import { BF16, F32, IQ4_NL, isFloat, panelBytes, Q8_0 } from './formats';
import { dequantisePanel, multiplyTile, multiplyToken, unpackPanel } from './integer';
import { storePair } from './lanes';

/** A task is this many outputs: four panels. */
const TASK_BYTES: usize = 128;

@unmanaged
export class Product {
  format: i32;
  panels: usize;
  inputs: usize;
  bias: usize;
  input: usize;
  /** In bytes; 0 where the input is quantised. */
  inputStride: usize;
  output: usize;
  outputStride: usize;
  tasks: usize;
  /** Products that do not depend on each other are shared out as one list of tasks. */
  next: Product;
}

export function multiply(job: Product, task: usize, rows: usize, scratch: usize): void {
  for (; task >= job.tasks; job = job.next) task -= job.tasks;
  const size = panelBytes(job.format, job.inputs);
  const panels = job.panels + 4 * task * size;
  const bias = job.bias ? job.bias + task * TASK_BYTES : ZEROS;
  const output = job.output + task * TASK_BYTES;
  if (rows === 1 && isFloat(job.format)) {
    for (let at: usize = 0; at < TASK_BYTES; at += 32) copyPair(output + at, bias + at);
    return multiplyFloatRow(job.format, panels, job.inputs, job.input, output);
  }
  for (let panel: usize = 0; panel < 4; panel++) {
    const at = panels + panel * size;
    const own = 32 * panel;
    if (job.inputStride === 0) multiplyIntegers(job, at, bias + own, output + own, rows, scratch);
    else multiplyFloats(job, at, bias + own, output + own, rows, scratch);
  }
}

function multiplyIntegers(
  job: Product,
  panel: usize,
  bias: usize,
  output: usize,
  rows: usize,
  scratch: usize,
): void {
  const unpacked = scratch + 256;
  // Unpacked, these two are the same.
  const format = job.format === IQ4_NL ? Q8_0 : job.format;
  // A tile costs about as much as two tokens that are taken one at a time.
  const tiled = rows % 4 === 3 ? rows : rows & ~3;
  if (tiled > 0) unpackPanel(job.format, panel, job.inputs, unpacked);
  for (let row: usize = 0; row < tiled; row += 4) {
    const x = job.input + row * TOKEN_STRIDE;
    for (let own: usize = 0; own < 4; own++) {
      copyPair(scratch + 32 * own, bias);
      copyPair(scratch + 128 + 32 * own, ZEROS);
    }
    multiplyTile(format, unpacked, job.inputs, x, scratch);
    for (let own: usize = 0; own < 4; own++) {
      copyPair(output + (row + own) * job.outputStride, scratch + 32 * own);
    }
  }
  for (let row = tiled; row < rows; row++) {
    const to = output + row * job.outputStride;
    copyPair(to, bias);
    multiplyToken(job.format, panel, job.inputs, job.input + row * TOKEN_STRIDE, to);
  }
}

function multiplyFloats(
  job: Product,
  panel: usize,
  bias: usize,
  output: usize,
  rows: usize,
  scratch: usize,
): void {
  // Widening bfloat16 costs less than reading twice the bytes.
  const format = job.format === BF16 ? BF16 : F32;
  if (format === F32) panel = asFloats(job.format, panel, job.inputs, scratch);
  for (let row: usize = 0; row < rows; row += 4) {
    const x = job.input + row * job.inputStride;
    const to = output + row * job.outputStride;
    multiplyFloatTile(format, panel, job.inputs, x, job.inputStride, bias, 0, to, job.outputStride);
  }
}

/** Where a panel can be read as float32: [input][8]. It takes 52 bytes of scratch for each input. */
export function asFloats(format: i32, panel: usize, inputs: usize, scratch: usize): usize {
  if (format === F32) return panel;
  if (isFloat(format)) {
    widenPanel(format, panel, inputs, scratch);
  } else {
    unpackPanel(format, panel, inputs, scratch + 32 * inputs);
    dequantisePanel(format, scratch + 32 * inputs, inputs, scratch);
  }
  return scratch;
}

// @inline
function copyPair(to: usize, from: usize): void {
  storePair(to, v128.load(from), v128.load(from, 16));
}
