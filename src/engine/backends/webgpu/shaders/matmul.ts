import { range } from '../../../runtime/decoder.ts';
import type { FormatName } from '../../../weights/formats.ts';
import { BATCH_WGSL } from '../batch-metadata.ts';
import { formatsWgsl } from './formats.ts';
import { GLU_WGSL, THREADS, VECTORS_WGSL } from './rows.ts';

/** With its other buffers, a product of this many matrices binds seven of the eight allowed. */
export const MAX_SIBLINGS = 3;

/** Threads that share a pair of rows. Each takes every sixteenth unit of both. */
const LANES = 16;
/** The pairs of rows in a workgroup's tile. */
export const TILE_PAIRS = THREADS / LANES;

/** All that is compiled in. Sizes are parameters, so that layers and models share shaders. */
export interface MatmulKind {
  /** The distinct formats of its matrices. */
  formats: FormatName[];
  /** The input is first normalised. */
  hasNorm: boolean;
  /** It stores each matrix's product, adds one to a residual, or joins a gate's and an up's. */
  ending: 'store' | 'add' | 'glu';
  outputs: number;
}

/**
 * Multiplies `source` [tokens, inputs] by up to three matrices [rows, inputs] that share a buffer.
 * The `tokens` of a workgroup share one reading of its weights. Each has its own chain of sums, the
 * same for any `tokens`, and so the same bits.
 */
export function matmulShader(kind: MatmulKind, tokens: number): string {
  const { formats, hasNorm, ending, outputs } = kind;
  const isGlu = ending === 'glu';
  return /* wgsl */ `
${BATCH_WGSL}
${VECTORS_WGSL}
${formatsWgsl(formats)}
const TOKENS = ${tokens}u;

// A vec4u has a value for each matrix.
struct Params {
  firstTile: vec4u, format: vec4u, offset: vec4u, rowBytes: vec4u, rows: vec4u, bias: vec4u,
  outputStride: vec4u, firstRow: u32, inputs: u32, stride: u32, isDraws: u32,
  gain: u32, epsilon: f32, scale: f32, isGelu: u32,
}
var<uniform> params: Params;
var<storage, read> source: array<vec4f>;
${range(0, outputs)
  .map((index) => `var<storage, read_write> output${index}: array<f32>;`)
  .join('\n')}
// For each token: the sums of two rows, and that of the input's squares.
var<private> sums: array<vec3f, TOKENS>;
var<workgroup> partials: array<vec3f, TOKENS * ${THREADS}>;

${unitReader('inputsAt', 'source')}
${unitReader('gainsAt', 'vectors')}

fn times(a: mat4x4f, b: mat4x4f) -> mat4x4f {
  return mat4x4f(a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]);
}

fn addRun(sum: vec4f, a: mat4x4f, b: mat4x4f) -> vec4f {
  return fma(a[3], b[3], fma(a[2], b[2], fma(a[1], b[1], fma(a[0], b[0], sum))));
}

fn dotUnits(a: Unit, b: Unit) -> f32 {
  let sum = addRun(addRun(vec4f(), a.low, b.low), a.high, b.high);
  return (sum.x + sum.y) + (sum.z + sum.w);
}

// The norm's gain goes on the weights, where it is applied once for all tokens.
fn gained(unit: Unit, runs: vec2u) -> Unit {
  ${
    hasNorm
      ? `let gains = gainsAt(params.gain + runs);
  return Unit(times(unit.low, gains.low), times(unit.high, gains.high));`
      : 'return unit;'
  }
}

${formats.map((format) => accumulator(format, hasNorm)).join('\n')}
${ENDINGS[ending](outputs)}

// Tokens vary fastest among the workgroups, so those that need the same weights run together.
@compute @workgroup_size(${THREADS})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = group.x * TOKENS;
  let count = min(TOKENS, select(batch.tokens, batch.draws, params.isDraws != 0) - first);
  let matrix = ${outputs > 1 ? 'u32(group.y >= params.firstTile.y) + u32(group.y >= params.firstTile.z)' : '0u'};
  let pair = (group.y - params.firstTile[matrix]) * ${TILE_PAIRS} + thread / ${LANES};
  // A pair is one row of the gate and of the up matrix, or two neighbouring rows of one matrix.
  let other = ${isGlu ? '1u' : 'matrix'};
  let rows = ${isGlu ? 'vec2u(pair)' : '2 * pair + vec2u(0, 1)'};
  let held = min(rows, vec2u(params.rows[matrix] - 1));
  let bytes = vec2u(params.offset[matrix], params.offset[other]) + held * params.rowBytes[matrix];
  let lane = thread % ${LANES};
  switch (params.format[matrix]) {
    ${formats
      .map((format, index) => {
        const label = index === 0 ? 'default' : `case ${index}`;
        return `${label} { accumulate${format}(bytes, lane, first, count); }`;
      })
      .join('\n')}
  }
  for (var slot = 0u; slot < TOKENS; slot++) { partials[slot * ${THREADS} + thread] = sums[slot]; }
  workgroupBarrier();

  // Now each lane finishes one token.
  if (lane >= count || rows.x != held.x) { return; }
  var total = vec3f();
  for (var at = 0u; at < ${LANES}; at++) { total += partials[lane * ${THREADS} + thread - lane + at]; }
  // The norm's divisor is one number for the whole row, so it can wait until here.
  let factor = ${hasNorm ? 'inverseSqrt(total.z / f32(params.inputs) + params.epsilon)' : '1f'};
  let columns = params.firstRow + held;
  let bias = vec2f(
    elementOr(0, params.bias[matrix], columns.x), elementOr(0, params.bias[other], columns.y));
  let values = fma(total.xy, vec2f(factor), bias);
  let at = (first + lane) * params.outputStride[matrix] + columns;
  ${
    isGlu
      ? 'output0[at.x] = glu(values.x, values.y, params.isGelu);'
      : `store(matrix, at.x, values.x);
  if (rows.y == held.y) { store(matrix, at.y, values.y); }`
  }
}`;
}

const ENDINGS: Record<MatmulKind['ending'], (outputs: number) => string> = {
  store: (outputs) => /* wgsl */ `
fn store(matrix: u32, at: u32, value: f32) {
  ${range(0, outputs)
    .map((index) => `if (matrix == ${index}) { output${index}[at] = value; }`)
    .join('\n')}
}`,
  add: () => /* wgsl */ `
var<storage, read> residual: array<f32>;

fn store(matrix: u32, at: u32, value: f32) {
  output0[at] = fma(params.scale, value, residual[at]);
}`,
  glu: () => GLU_WGSL,
};

function unitReader(name: string, buffer: string): string {
  const run = (start: string): string =>
    `mat4x4f(${range(0, 4).map((quad) => `${buffer}[${start} / 4 + ${quad}]`)})`;
  return `fn ${name}(runs: vec2u) -> Unit { return Unit(${run('runs.x')}, ${run('runs.y')}); }`;
}

/** A row of floats may end within a unit. The weights past its end are finite, and meet zeros. */
function accumulator(format: FormatName, hasNorm: boolean): string {
  return /* wgsl */ `
fn accumulate${format}(rows: vec2u, lane: u32, first: u32, count: u32) {
  for (var unit = lane; unit < params.stride / 32; unit += ${LANES}) {
    let runs = runsOf${format}(unit);
    let a = gained(decode${format}(rows.x, unit), runs);
    let b = gained(decode${format}(rows.y, unit), runs);
    for (var slot = 0u; slot < TOKENS; slot++) {
      if (slot >= count) { break; }
      let x = inputsAt((first + slot) * params.stride + runs);
      sums[slot] += vec3f(dotUnits(a, x), dotUnits(b, x), ${hasNorm ? 'dotUnits(x, x)' : '0'});
    }
  }
}`;
}
