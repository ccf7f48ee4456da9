// Picks the kernel for a matrix by its format, and by the number of rows in the pass.
import { ZEROS } from './addresses';
import { TOKEN_STRIDE } from './activations';
import { multiplyFloatRow, multiplyFloatTile, widenPanel } from './float';
import { BF16, F32, isFloat, panelBytes } from './formats';
import { dequantisePanel, multiplyTile, multiplyToken, TOTALS } from './integer';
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
  /** The stride is in bytes, and is 0 if the input is quantised. */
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
  if (job.inputStride === 0) return multiplyIntegers(job, panels, bias, output, rows, scratch);
  for (let panel: usize = 0; panel < 4; panel++) {
    multiplyFloats(
      job,
      panels + panel * size,
      bias + 32 * panel,
      output + 32 * panel,
      rows,
      scratch,
    );
  }
}

/** The first tile reads all four panels in one stream, which the processor fetches ahead. */
function multiplyIntegers(
  job: Product,
  panels: usize,
  bias: usize,
  output: usize,
  rows: usize,
  scratch: usize,
): void {
  const size = panelBytes(job.format, job.inputs);
  for (let row: usize = 0; row < rows;) {
    // A tile costs about as much as two tokens that are taken one at a time.
    const count: usize = rows - row > 2 ? 4 : 1;
    const x = job.input + row * TOKEN_STRIDE;
    for (let panel: usize = 0; panel < 4; panel++) {
      for (let own: usize = 0; own < count; own++) {
        copyPair(scratch + 32 * own, bias + 32 * panel);
        copyPair(scratch + TOTALS + 32 * own, ZEROS);
      }
      if (count === 4) multiplyTile(job.format, panels + panel * size, job.inputs, x, scratch);
      else multiplyToken(job.format, panels + panel * size, job.inputs, x, scratch);
      for (let own: usize = 0; own < count; own++) {
        copyPair(output + (row + own) * job.outputStride + 32 * panel, scratch + 32 * own);
      }
    }
    row += count;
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

/** Where a panel can be read as float32: [input][8]. */
export function asFloats(format: i32, panel: usize, inputs: usize, scratch: usize): usize {
  if (format === F32) return panel;
  if (isFloat(format)) widenPanel(format, panel, inputs, scratch);
  else dequantisePanel(format, panel, inputs, scratch);
  return scratch;
}

function copyPair(to: usize, from: usize): void {
  storePair(to, v128.load(from), v128.load(from, 16));
}
