// The ops that work along a row of activations, for where they are not fused into a larger kernel.
import { range } from '../../../runtime/decoder.ts';
import type { FormatName } from '../../../weights/formats.ts';
import { BATCH_WGSL } from '../batch-metadata.ts';
import { formatsWgsl, RUN } from './formats.ts';

export const THREADS = 64;

/** Writes a loop out, since some compilers do not unroll, and then keep its arrays in memory. */
export function unrolled(count: number, body: (index: number) => string): string {
  return range(0, count).map(body).join('\n');
}

/** Every gain and bias of a model is in one buffer. None begins at 0, which means that there is none. */
export const VECTORS_WGSL = /* wgsl */ `
var<storage, read> vectors: array<vec4f>;

fn elementOr(absent: f32, vector: u32, index: u32) -> f32 {
  if (vector == 0) { return absent; }
  return vectors[(vector + index) / 4][index % 4];
}`;

/** `sums + columns * x`, as sixteen fused multiplications in a fixed order. */
export function addProductsWgsl(type: string): string {
  return /* wgsl */ `
fn addProducts(sums: vec4<${type}>, columns: mat4x4<${type}>, x: vec4<${type}>) -> vec4<${type}> {
  return fma(columns[3], x.wwww, fma(columns[2], x.zzzz, fma(columns[1], x.yyyy, fma(columns[0], x.xxxx, sums))));
}`;
}

/** Both activations are x * sigmoid(y). The approximation of GELU by tanh is that in another form. */
export const GLU_WGSL = /* wgsl */ `
fn glu(gate: f32, up: f32, isGelu: u32) -> f32 {
  let y = select(gate, ${2 * Math.sqrt(2 / Math.PI)} * gate * fma(0.044715 * gate, gate, 1), isGelu != 0);
  return gate / (1 + exp(clamp(-y, -80, 80))) * up;
}`;

/** `waves` is the word at which the cosines of a token's angles begin. The sines follow. */
export const ROTATE_WGSL = /* wgsl */ `
fn partnerOf(dimension: u32, pairs: u32) -> u32 {
  return select(dimension - pairs, dimension + pairs, dimension < pairs);
}

fn rotate(own: f32, partner: f32, dimension: u32, pairs: u32, waves: u32) -> f32 {
  if (dimension >= 2 * pairs) { return own; }
  let at = waves + dimension % pairs;
  return fma(own, floatAt(at), select(partner, -partner, dimension < pairs) * floatAt(at + pairs));
}`;

/** A thread for each value of `output`, which `body` returns from its `row`, `column` and index `at`. */
function elementwise(params: string, declarations: string, body: string): string {
  return /* wgsl */ `
${BATCH_WGSL}
struct Params { width: u32, stride: u32, isDraws: u32, ${params} }
var<uniform> params: Params;
var<storage, read> first: array<f32>;
var<storage, read_write> output: array<f32>;
${declarations}

fn valueAt(row: u32, column: u32, at: u32) -> f32 {
  ${body}
}

@compute @workgroup_size(${THREADS})
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = id.y * params.stride + id.x;
  if (id.x < params.width) { output[at] = valueAt(id.y, id.x, at); }
}`;
}

const SECOND = 'var<storage, read> second: array<f32>;';

export const ADD_SHADER = elementwise(
  'scale: f32',
  SECOND,
  'return fma(params.scale, second[at], first[at]);',
);

export const GLU_SHADER = elementwise(
  'isGelu: u32',
  SECOND + GLU_WGSL,
  'return glu(first[at], second[at], params.isGelu);',
);

export const LORA_SHADER = elementwise(
  'gain: u32',
  SECOND + VECTORS_WGSL,
  /* wgsl */ `
  if (tokenAt(tokenOfRow(row, params.isDraws)).hasAdapter == 0) { return first[at]; }
  return fma(elementOr(1, params.gain, column), first[at], second[at]);`,
);

export const ROPE_SHADER = elementwise(
  'headSize: u32, pairs: u32, waves: u32',
  ROTATE_WGSL,
  /* wgsl */ `
  let dimension = column % params.headSize;
  let partner = first[at - dimension + partnerOf(dimension, params.pairs)];
  let waves = tokenAt(tokenOfRow(row, params.isDraws)).waves + params.waves;
  return rotate(first[at], partner, dimension, params.pairs, waves);`,
);

/** Copies the row of each draw, from activations of all tokens or of the draws alone. */
export const SELECT_SHADER = elementwise(
  'isFromTokens: u32',
  '',
  'return first[tokenOfRow(row, params.isFromTokens) * params.stride + column];',
);

/** A workgroup for each run of `size` values, which it may then add to a residual. */
export const NORM_SHADER = /* wgsl */ `
${VECTORS_WGSL}
struct Params { stride: u32, size: u32, gain: u32, epsilon: f32, hasResidual: u32, scale: f32 }
var<uniform> params: Params;
var<storage, read> source: array<f32>;
var<storage, read> residual: array<f32>;
var<storage, read_write> output: array<f32>;
var<workgroup> squares: array<f32, ${THREADS}>;

@compute @workgroup_size(${THREADS})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let start = group.y * params.stride + group.x * params.size;
  var square = 0f;
  for (var at = thread; at < params.size; at += ${THREADS}) {
    square = fma(source[start + at], source[start + at], square);
  }
  squares[thread] = square;
  workgroupBarrier();

  square = 0;
  for (var other = 0u; other < ${THREADS}; other++) { square += squares[other]; }
  let factor = inverseSqrt(square / f32(params.size) + params.epsilon);
  for (var at = thread; at < params.size; at += ${THREADS}) {
    var value = source[start + at] * factor * elementOr(1, params.gain, at);
    if (params.hasResidual != 0) { value = fma(params.scale, value, residual[start + at]); }
    output[start + at] = value;
  }
}`;

/** A thread for each run of each token whose row is in this shard of the table. */
export function embedShader(format: FormatName): string {
  return /* wgsl */ `
${BATCH_WGSL}
${formatsWgsl([format])}
struct Params {
  width: u32, stride: u32, offset: u32, rowLength: u32, firstRow: u32, rows: u32,
  scale: f32, isInput: u32,
}
var<uniform> params: Params;
var<storage, read_write> output: array<f32>;

@compute @workgroup_size(${THREADS})
fn main(@builtin(global_invocation_id) id: vec3u) {
  let token = tokenAt(id.y);
  let isOwn = token.embedding != 0;
  // For a row of an earlier shard this wraps round, and so is too large as well.
  let row = select(token.id - params.firstRow, 0, isOwn);
  if (id.x * ${RUN} >= params.stride || row >= params.rows) { return; }
  let index = id.x / 2;
  let run = runOf${format}(load${format}(params.offset + row * params.rowLength, index), index, id.x % 2);
  for (var at = 0u; at < ${RUN}; at++) {
    let column = 4 * quadOf${format}(index, id.x % 2) + at;
    if (column >= params.width) { continue; }
    var value = params.scale * weightsOf(run, at / 4)[at % 4];
    if (isOwn) { value = select(0, floatAt(token.embedding + column), params.isInput != 0); }
    output[id.y * params.stride + column] = value;
  }
}`;
}
