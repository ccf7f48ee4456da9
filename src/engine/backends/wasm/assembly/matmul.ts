// Picks the kernel for a matrix by its format, and by the number of rows in the pass.
import { ZEROS } from './addresses';
import {
  BF16,
  codeBits,
  F16,
  F32,
  IQ4_NL,
  IQ4_XS,
  isFloat,
  panelBytes,
  Q4_0,
  Q4_1,
  Q4_K,
  Q5_0,
  Q5_1,
  Q5_K,
  Q6_K,
  Q8_0,
} from './formats';
import { multiplyFloatRow, multiplyFloatTile, storePair, widenPanel } from './float';
import { dequantisePanel, multiplyTile, readPanel, TOKEN_STRIDE } from './integer';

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
    return multiplyRowOfFloats(job.format, panels, job.inputs, job.input, output);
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
  const unpacked = scratch + 128;
  const bits = codeBits(job.format);
  // A tile costs about as much as two tokens that are taken one at a time.
  const tiled = rows % 4 === 3 ? rows : rows & ~3;
  if (tiled > 0) unpack(job.format, panel, job.inputs, unpacked);
  for (let row: usize = 0; row < tiled; row += 4) {
    const x = job.input + row * TOKEN_STRIDE;
    for (let own: usize = 0; own < 4; own++) copyPair(scratch + 32 * own, bias);
    multiplyUnpacked(bits, unpacked, job.inputs, x, scratch);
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
    if (format === BF16) {
      multiplyFloatTile(BF16, panel, job.inputs, x, job.inputStride, bias, 0, to, job.outputStride);
    } else {
      multiplyFloatTile(F32, panel, job.inputs, x, job.inputStride, bias, 0, to, job.outputStride);
    }
  }
}

/** Where a panel can be read as float32: [input][8]. It takes 50 bytes of scratch for each input. */
export function asFloats(format: i32, panel: usize, inputs: usize, scratch: usize): usize {
  if (format === F32) return panel;
  if (isFloat(format)) {
    widenPanel(format, panel, inputs, scratch);
  } else {
    unpack(format, panel, inputs, scratch + 32 * inputs);
    dequantisePanel(codeBits(format), scratch + 32 * inputs, inputs, scratch);
  }
  return scratch;
}

// @inline
function copyPair(to: usize, from: usize): void {
  storePair(to, v128.load(from), v128.load(from, 16));
}

// Each call below is compiled for its own format.

function multiplyRowOfFloats(format: i32, at: usize, inputs: usize, x: usize, to: usize): void {
  if (format === BF16) multiplyFloatRow(BF16, at, inputs, x, to);
  else if (format === F16) multiplyFloatRow(F16, at, inputs, x, to);
  else multiplyFloatRow(F32, at, inputs, x, to);
}

function multiplyUnpacked(bits: i32, at: usize, inputs: usize, x: usize, sums: usize): void {
  if (bits === 4) multiplyTile(4, at, inputs, x, sums);
  else if (bits === 5) multiplyTile(5, at, inputs, x, sums);
  else if (bits === 6) multiplyTile(6, at, inputs, x, sums);
  else multiplyTile(8, at, inputs, x, sums);
}

function multiplyToken(format: i32, at: usize, inputs: usize, x: usize, to: usize): void {
  readAnyPanel(format, false, at, inputs, x, to);
}

function unpack(format: i32, at: usize, inputs: usize, to: usize): void {
  readAnyPanel(format, true, at, inputs, 0, to);
}

// @inline
function readAnyPanel(
  format: i32,
  isUnpacking: bool,
  at: usize,
  inputs: usize,
  x: usize,
  to: usize,
): void {
  if (format === Q4_K) readPanel(Q4_K, isUnpacking, at, inputs, x, to);
  else if (format === Q6_K) readPanel(Q6_K, isUnpacking, at, inputs, x, to);
  else if (format === Q5_K) readPanel(Q5_K, isUnpacking, at, inputs, x, to);
  else if (format === Q8_0) readPanel(Q8_0, isUnpacking, at, inputs, x, to);
  else if (format === Q4_0) readPanel(Q4_0, isUnpacking, at, inputs, x, to);
  else if (format === Q4_1) readPanel(Q4_1, isUnpacking, at, inputs, x, to);
  else if (format === Q5_0) readPanel(Q5_0, isUnpacking, at, inputs, x, to);
  else if (format === Q5_1) readPanel(Q5_1, isUnpacking, at, inputs, x, to);
  else if (format === IQ4_NL) readPanel(IQ4_NL, isUnpacking, at, inputs, x, to);
  else readPanel(IQ4_XS, isUnpacking, at, inputs, x, to);
}
