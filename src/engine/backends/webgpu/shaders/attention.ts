import type { Heads } from '../../../architectures/ops.ts';
import { PAGE_TOKENS } from '../../backend.ts';
import { BATCH_WGSL } from '../batch-metadata.ts';
import { ROTATE_WGSL, strideOf, THREADS, VECTORS_WGSL } from './rows.ts';

export interface CacheLayout extends Heads {
  /** The cache is float32 if this is set, and otherwise float16. */
  isExact: boolean;
}

const MAX_FLOAT16 = 65_504;

const EXACT_QUADS = /* wgsl */ `
alias Quad = vec4f;
fn pack(values: vec4f) -> Quad { return values; }
fn unpack(quad: Quad) -> vec4f { return quad; }`;

const HALF_QUADS = /* wgsl */ `
alias Quad = vec2u;

fn pack(values: vec4f) -> Quad {
  let held = clamp(values, vec4f(-${MAX_FLOAT16}), vec4f(${MAX_FLOAT16}));
  return Quad(pack2x16float(held.xy), pack2x16float(held.zw));
}

fn unpack(quad: Quad) -> vec4f {
  return vec4f(unpack2x16float(quad.x), unpack2x16float(quad.y));
}`;

/** A page of one layer holds, for each head, its keys as [quad, slot] and values as [slot, quad]. */
function cacheWgsl({ heads, kvHeads, headSize, isExact }: CacheLayout): string {
  return /* wgsl */ `
${BATCH_WGSL}
${isExact ? EXACT_QUADS : HALF_QUADS}
const HEADS = ${heads}u;
const KV_HEADS = ${kvHeads}u;
const HEAD_QUADS = ${headSize / 4}u;
const QUERY_QUADS = ${strideOf(heads * headSize) / 4}u;
const KV_QUADS = ${strideOf(kvHeads * headSize) / 4}u;

fn keysAt(page: u32, head: u32) -> u32 {
  return (page * KV_HEADS + head) * 2 * PAGE * HEAD_QUADS;
}

fn valuesAt(page: u32, head: u32) -> u32 {
  return keysAt(page, head) + PAGE * HEAD_QUADS;
}`;
}

/**
 * A thread for each four dimensions of each head. It normalises and rotates queries and keys where
 * the graph does, and writes keys and values to the cache.
 */
export function writeKvShader(layout: CacheLayout): string {
  return /* wgsl */ `
${cacheWgsl(layout)}
${VECTORS_WGSL}
${ROTATE_WGSL}
// Each has a value for the queries, and one for the keys.
struct Params { gain: vec4u, epsilon: vec4f, pairs: vec4u, waves: vec4u }
var<uniform> params: Params;
var<storage, read> query: array<vec4f>;
var<storage, read> key: array<vec4f>;
var<storage, read> value: array<vec4f>;
var<storage, read_write> queries: array<vec4f>;
var<storage, read_write> cache: array<Quad>;

fn quadAt(side: u32, at: u32) -> vec4f {
  if (side == 0) { return query[at]; }
  return key[at];
}

fn gainedAt(side: u32, head: u32, dimension: u32) -> f32 {
  let own = quadAt(side, head + dimension / 4)[dimension % 4];
  return own * elementOr(1, params.gain[side], dimension);
}

// Side 0 is the queries and 1 the keys, and head is the index of the head's first quad there.
fn prepared(side: u32, head: u32, part: u32, token: Token) -> vec4f {
  var result = vec4f();
  let pairs = params.pairs[side];
  for (var lane = 0u; lane < 4; lane++) {
    let dimension = 4 * part + lane;
    let own = gainedAt(side, head, dimension);
    let partner = gainedAt(side, head, partnerOf(dimension, pairs));
    result[lane] = rotate(own, partner, dimension, pairs, token.waves + params.waves[side]);
  }
  if (params.gain[side] == 0) { return result; }
  var square = 0f;
  for (var at = head; at < head + HEAD_QUADS; at++) {
    let x = quadAt(side, at);
    square += dot(x, x);
  }
  return result * inverseSqrt(square / ${layout.headSize} + params.epsilon[side]);
}

@compute @workgroup_size(${THREADS})
fn main(@builtin(global_invocation_id) id: vec3u) {
  let token = tokenAt(id.y);
  let head = id.x / HEAD_QUADS;
  let part = id.x % HEAD_QUADS;
  if (head < HEADS) {
    let first = id.y * QUERY_QUADS + head * HEAD_QUADS;
    queries[first + part] = prepared(0, first, part, token);
  } else if (head < HEADS + KV_HEADS) {
    let first = id.y * KV_QUADS + (head - HEADS) * HEAD_QUADS;
    let page = pageOf(token, token.position);
    let slot = token.position % PAGE;
    cache[keysAt(page, head - HEADS) + part * PAGE + slot] = pack(prepared(1, first, part, token));
    cache[valuesAt(page, head - HEADS) + slot * HEAD_QUADS + part] = pack(value[first + part]);
  }
}`;
}

/**
 * A workgroup for each head of each token. It takes a block of positions at a time: a thread scores
 * each, and then teams of threads add up the values of a page each, with a softmax that is rescaled
 * as it goes. The order of the sums depends on the token's position alone.
 */
export function attentionShader(layout: CacheLayout): string {
  const threads = Math.min(256, 4 * layout.headSize);
  const teams = Math.min(threads / PAGE_TOKENS, Math.floor(threads / (layout.headSize / 4)));
  return /* wgsl */ `
${cacheWgsl(layout)}
const BLOCK = ${threads}u;
const TEAMS = ${teams}u;
const LOWEST = -1e30f;

struct Params { scale: f32, window: u32 }
var<uniform> params: Params;
var<storage, read> queries: array<vec4f>;
var<storage, read> cache: array<Quad>;
var<storage, read_write> output: array<vec4f>;
var<workgroup> scores: array<f32, BLOCK>;
var<workgroup> sums: array<vec4f, BLOCK>;
var<workgroup> peaks: array<f32, TEAMS>;
var<workgroup> masses: array<f32, TEAMS>;

fn weightOf(gap: f32) -> f32 {
  return select(exp(gap), 0, gap < -80);
}

@compute @workgroup_size(BLOCK)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let token = tokenAt(group.y);
  let query = group.y * QUERY_QUADS + group.x * HEAD_QUADS;
  let earliest = token.position + 1 - min(token.position + 1, params.window);
  let head = group.x / (HEADS / KV_HEADS);
  let team = thread / HEAD_QUADS;
  var peak = LOWEST;
  var mass = 0f;
  var sum = vec4f();

  for (var start = earliest / PAGE * PAGE; start <= token.position; start += BLOCK) {
    var score = LOWEST;
    if (start + thread >= earliest && start + thread <= token.position) {
      let key = keysAt(pageOf(token, start + thread), head) + thread % PAGE;
      var products = vec4f();
      for (var part = 0u; part < HEAD_QUADS; part++) {
        products = fma(queries[query + part], unpack(cache[key + part * PAGE]), products);
      }
      score = dot(products, vec4f(params.scale));
    }
    scores[thread] = score;
    workgroupBarrier();

    let end = select(0, min(BLOCK, token.position + 1 - start), team < TEAMS);
    for (var first = team * PAGE; first < end; first += TEAMS * PAGE) {
      let earlier = peak;
      for (var slot = 0u; slot < PAGE; slot++) { peak = max(peak, scores[first + slot]); }
      let rescale = weightOf(earlier - peak);
      mass *= rescale;
      sum *= rescale;
      let values = valuesAt(pageOf(token, start + first), head) + thread % HEAD_QUADS;
      for (var slot = 0u; slot < PAGE; slot++) {
        // Later slots weigh nothing, but may hold anything, and so are not read.
        let value = unpack(cache[values + min(slot, end - 1 - first) * HEAD_QUADS]);
        let weight = weightOf(scores[first + slot] - peak);
        mass += weight;
        sum = fma(value, vec4f(weight), sum);
      }
    }
    workgroupBarrier();
  }

  sums[thread] = sum;
  if (team < TEAMS && thread % HEAD_QUADS == 0) {
    peaks[team] = peak;
    masses[team] = mass;
  }
  workgroupBarrier();
  if (team > 0) { return; }
  for (var other = 1u; other < TEAMS; other++) { peak = max(peak, peaks[other]); }
  mass = 0;
  sum = vec4f();
  for (var other = 0u; other < TEAMS; other++) {
    let rescale = weightOf(peaks[other] - peak);
    mass += rescale * masses[other];
    sum += rescale * sums[other * HEAD_QUADS + thread];
  }
  output[query + thread] = sum / mass;
}`;
}
