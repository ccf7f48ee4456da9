import { QUANT_BLOCK } from '../../../convert/matrices.ts';
import { range } from '../../../runtime/decoder.ts';
import { AGENDA_WGSL } from '../agenda.ts';
import { THREADS, type Format, type Layout } from '../packing.ts';

export interface Product {
  layout: Layout;
  /** Given where the input is first normalised, and multiplied by `gain`. */
  norm?: { width: number; epsilon: number };
  hasBias: boolean;
  /** It is computed for the tokens that have a question, and no others. */
  forQuestions?: boolean;
  /** WGSL for `fn finish(index: u32, quad: u32, value: vec4f)`, which stores four outputs. */
  finish: string;
}

/** The body of `unitAt`, whose result has a column for each input. */
const UNPACK: Record<Format, string> = {
  f32: /* wgsl */ `
    return mat4x4f(
      bitcast<vec4f>(weights[at]), bitcast<vec4f>(weights[at + PLANE]),
      bitcast<vec4f>(weights[at + 2 * PLANE]), bitcast<vec4f>(weights[at + 3 * PLANE]));`,
  bf16: /* wgsl */ `
    let a = weights[at];
    let b = weights[at + PLANE];
    return mat4x4f(
      bitcast<vec4f>(a << vec4u(16)), bitcast<vec4f>(a & vec4u(0xffff0000)),
      bitcast<vec4f>(b << vec4u(16)), bitcast<vec4f>(b & vec4u(0xffff0000)));`,
  f16: /* wgsl */ `
    let a = weights[at];
    let b = weights[at + PLANE];
    return transpose(mat4x4f(
      vec4f(unpack2x16float(a.x), unpack2x16float(b.x)),
      vec4f(unpack2x16float(a.y), unpack2x16float(b.y)),
      vec4f(unpack2x16float(a.z), unpack2x16float(b.z)),
      vec4f(unpack2x16float(a.w), unpack2x16float(b.w))));`,
  q8: /* wgsl */ `
    let levels = weights[at];
    let scale = bitcast<vec4f>(weights[first + PLANE + unit / ${QUANT_BLOCK / 4} * TILE_QUADS]);
    return mat4x4f(
      (vec4f(levels & vec4u(255)) - 128) * scale,
      (vec4f((levels >> vec4u(8)) & vec4u(255)) - 128) * scale,
      (vec4f((levels >> vec4u(16)) & vec4u(255)) - 128) * scale,
      (vec4f(levels >> vec4u(24)) - 128) * scale);`,
};

function weightsWgsl({ format, quads, units, tileQuads, tileVectors }: Layout): string {
  return /* wgsl */ `
const QUADS = ${quads}u;
const UNITS = ${units}u;
const TILE_QUADS = ${tileQuads}u;
const PLANE = UNITS * TILE_QUADS;

struct Shard { firstTile: u32, tiles: u32 }
var<uniform> shard: Shard;
var<storage, read> weights: array<vec4u>;

fn unitAt(tile: u32, quad: u32, unit: u32) -> mat4x4f {
  let first = tile * ${tileVectors} + quad;
  let at = first + unit * TILE_QUADS;
  ${UNPACK[format]}
}`;
}

/**
 * Multiplies `source` by a matrix, for `tokens` tokens in each workgroup, which share the reading of
 * its weights. Each token has its own chain of fma, the same for any `tokens`, and so the same bits.
 */
export function productShader(product: Product, tokens: number): string {
  const { layout, norm, hasBias, forQuestions, finish } = product;
  const each = (line: (slot: number) => string): string => range(0, tokens).map(line).join('\n');
  const ifNorm = (wgsl: string): string => (norm ? wgsl : '');
  const tokenOf = (index: string): string => (forQuestions ? `questionAt(${index}).token` : index);
  return /* wgsl */ `
${AGENDA_WGSL}
${weightsWgsl(layout)}
${finish}

const SLICES = ${layout.slices}u;
var<storage, read> source: array<vec4f>;
${ifNorm('var<storage, read> gain: array<vec4f>;')}
${hasBias ? 'var<storage, read> bias: array<vec4f>;' : ''}
var<workgroup> sums: array<vec4f, ${tokens * THREADS}>;
var<workgroup> squares: array<f32, ${tokens} * SLICES>;

fn addProduct(sum: vec4f, w: mat4x4f, x: vec4f) -> vec4f {
  return fma(w[3], x.wwww, fma(w[2], x.zzzz, fma(w[1], x.yyyy, fma(w[0], x.xxxx, sum))));
}

fn addSquares(sum: f32, x: vec4f) -> f32 {
  return fma(x.w, x.w, fma(x.z, x.z, fma(x.y, x.y, fma(x.x, x.x, sum))));
}

// Tokens vary fastest among the workgroups, so those that need the same weights run together.
@compute @workgroup_size(${THREADS})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let last = agenda.${forQuestions ? 'questions' : 'tokens'} - 1;
  let first = group.x * ${tokens};
  let slice = thread / TILE_QUADS;
  ${each(
    (slot) => `
  let row${slot} = ${tokenOf(`min(first + ${slot}, last)`)} * UNITS;
  var sum${slot} = vec4f();
  var square${slot} = 0f;`,
  )}
  for (var turn = 0u; turn < (UNITS + SLICES - 1) / SLICES; turn++) {
    let unit = turn * SLICES + slice;
    if (UNITS % SLICES != 0 && unit >= UNITS) { break; }
    let w = unitAt(group.y, thread % TILE_QUADS, unit);
    ${ifNorm('let g = gain[unit];')}
    ${each(
      (slot) => `
    let x${slot} = source[row${slot} + unit];
    sum${slot} = addProduct(sum${slot}, w, x${slot}${ifNorm(' * g')});
    ${ifNorm(`square${slot} = addSquares(square${slot}, x${slot});`)}`,
    )}
  }
  ${each((slot) => `sums[${slot * THREADS} + thread] = sum${slot};`)}
  if (thread % TILE_QUADS == 0) {
    ${ifNorm(each((slot) => `squares[${slot} * SLICES + slice] = square${slot};`))}
  }
  workgroupBarrier();

  for (var job = thread; job < ${tokens} * TILE_QUADS; job += ${THREADS}) {
    let slot = job / TILE_QUADS;
    let quad = (shard.firstTile + group.y) * TILE_QUADS + job % TILE_QUADS;
    if (first + slot > last || quad >= QUADS) { continue; }
    var value = vec4f();
    var square = 0f;
    for (var part = 0u; part < SLICES; part++) {
      value += sums[slot * ${THREADS} + part * TILE_QUADS + job % TILE_QUADS];
      ${ifNorm('square += squares[slot * SLICES + part];')}
    }
    // The norm's divisor is one number for the whole row, so it can wait until here.
    let scale = ${norm ? `inverseSqrt(fma(square, 1.0 / ${norm.width}, ${norm.epsilon}))` : '1f'};
    finish(first + slot, quad, fma(value, vec4f(scale), ${hasBias ? 'bias[quad]' : 'vec4f()'}));
  }
}`;
}

/** Copies each token's row out of a matrix, so that a tied head and embedding are held once. */
export function embeddingShader(layout: Layout): string {
  return /* wgsl */ `
${AGENDA_WGSL}
${weightsWgsl(layout)}
var<storage, read_write> hidden: array<vec4f>;

@compute @workgroup_size(${THREADS})
fn main(@builtin(global_invocation_id) at: vec3u) {
  let id = tokenAt(at.y).id;
  // For a tile of an earlier shard this wraps round, and so is too large as well.
  let tile = id / 4 / TILE_QUADS - shard.firstTile;
  if (at.x >= UNITS || tile >= shard.tiles) { return; }
  hidden[at.y * UNITS + at.x] = transpose(unitAt(tile, id / 4 % TILE_QUADS, at.x))[id % 4];
}`;
}

export const ADD_TO_HIDDEN = /* wgsl */ `
var<storage, read_write> hidden: array<vec4f>;
fn finish(index: u32, quad: u32, value: vec4f) {
  hidden[index * QUADS + quad] += value;
}`;

/** SwiGLU. A quad holds two outputs of the gate, and the same two of the up projection. */
export const GATE = /* wgsl */ `
var<storage, read_write> gated: array<vec2f>;
fn finish(index: u32, quad: u32, value: vec4f) {
  gated[index * QUADS + quad] = value.xy / (1 + exp(min(-value.xy, vec2f(80)))) * value.zw;
}`;

export const STORE = /* wgsl */ `
var<storage, read_write> stored: array<vec4f>;
fn finish(index: u32, quad: u32, value: vec4f) {
  stored[index * QUADS + quad] = value;
}`;
