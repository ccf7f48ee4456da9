import type { Heads } from '../../../architectures/ops.ts';
import { PAGE_TOKENS } from '../../backend.ts';
import { BATCH_WGSL } from '../batch-metadata.ts';
import { strideOf } from './formats.ts';
import { addProductsWgsl, ROTATE_WGSL, THREADS, unrolled, VECTORS_WGSL } from './rows.ts';

export interface CacheLayout extends Heads {
  /** The cache is float32 if this is set, and otherwise float16. */
  isExact: boolean;
}

/** A team of sixteen threads takes a block of `pages` at a time, for a bundle of four queries. */
export interface AttentionTile {
  pages: number;
  teams: number;
  /** Block b of the positions belongs to split b modulo this. */
  splits: number;
}

/** A few tokens would leave most of a GPU idle, so each team takes a part of their positions. */
export const SPLIT_ATTENTION: AttentionTile = { pages: 2, teams: 4, splits: 64 };
/** A workgroup of a long pass scores 32 queries against 64 positions at a time. */
export const TILED_ATTENTION: AttentionTile = { pages: 4, teams: 8, splits: 1 };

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

const SOFTMAX_WGSL = /* wgsl */ `
const LOWEST = -1e30f;

// A gap of 0 must weigh exactly 1, or a block that a query cannot see would change its sums.
fn weightsOf(gaps: vec4f) -> vec4f {
  return select(select(exp(gaps), vec4f(1), gaps == vec4f()), vec4f(), gaps < vec4f(-80));
}

// A split's result for one query: its unnormalised sums, and then its peak and its mass.
fn partialAt(token: u32, head: u32, split: u32) -> u32 {
  return ((token * HEADS + head) * ${SPLIT_ATTENTION.splits} + split) * (HEAD_QUADS + 1);
}`;

/** The bytes of `partials` for a pass of this many tokens. */
export function partialBytes({ heads, headSize }: Heads, tokens: number): number {
  return tokens * heads * SPLIT_ATTENTION.splits * 4 * (headSize + 4);
}

/**
 * Flash attention. The four queries of a bundle share a head of keys and a sequence, so each key
 * and value is loaded once for all of them. A thread first scores one slot of each page, and then
 * sums some dimensions of all the values, with a softmax that is rescaled as it goes. The order of
 * a query's sums depends on its position alone.
 */
export function attentionShader(layout: CacheLayout, tile: AttentionTile): string {
  const { pages, teams, splits } = tile;
  const isSplit = splits > 1;
  const ownQuads = Math.ceil(layout.headSize / 4 / PAGE_TOKENS);
  const eachPage = (body: (page: number) => string): string => unrolled(pages, body);
  const eachQuad = (body: (own: number) => string): string => unrolled(ownQuads, body);
  return /* wgsl */ `
${cacheWgsl(layout)}
${SOFTMAX_WGSL}
${addProductsWgsl('f32')}
const GROUP = HEADS / KV_HEADS;
const BLOCK = ${pages} * PAGE;
const TEAMS = ${teams}u;
const SPLITS = ${splits}u;

struct Params { scale: f32, window: u32 }
var<uniform> params: Params;
var<storage, read> queries: array<vec4f>;
var<storage, read> cache: array<Quad>;
var<storage, read_write> ${isSplit ? 'partials' : 'output'}: array<vec4f>;
var<workgroup> shares: array<vec4f, TEAMS * BLOCK>;
var<workgroup> ofLanes: array<vec4f, TEAMS * PAGE>;

// A team's queries, and the blocks that it takes.
struct Task { tokens: vec4u, heads: vec4u, positions: vec4u, split: u32, firstBlock: u32, blocks: u32 }

fn taskOf(group: vec3u, team: u32) -> Task {
  let bundle = ${isSplit ? 'group.z' : 'group.z * TEAMS + team'};
  let split = ${isSplit ? 'group.x * TEAMS + team' : '0u'};
  let own = bundleAt(min(bundle, batch.bundles - 1));
  let tokens = own / GROUP;
  let positions = vec4u(${[...'xyzw'].map((lane) => `tokenAt(tokens.${lane}).position`)});
  let earliest = (positions.x + 1 - min(positions.x + 1, params.window)) / BLOCK;
  let first = earliest + (split + SPLITS - earliest % SPLITS) % SPLITS;
  let blocks = select(0, (positions.w / BLOCK + SPLITS - first) / SPLITS, bundle < batch.bundles);
  return Task(tokens, group.y * GROUP + own % GROUP, positions, split, first, blocks);
}

// These two have a column of four dimensions for each query.
fn scaled(sums: mat4x4f, by: vec4f) -> mat4x4f {
  return mat4x4f(sums[0] * by.x, sums[1] * by.y, sums[2] * by.z, sums[3] * by.w);
}

fn addValue(sums: mat4x4f, value: vec4f, by: vec4f) -> mat4x4f {
  return mat4x4f(
    fma(value, by.xxxx, sums[0]), fma(value, by.yyyy, sums[1]),
    fma(value, by.zzzz, sums[2]), fma(value, by.wwww, sums[3]));
}

@compute @workgroup_size(TEAMS * PAGE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let team = thread / PAGE;
  let lane = thread % PAGE;
  let task = taskOf(group, team);
  let sequence = tokenAt(task.tokens.x);
  let last = task.positions.w;
  let starts = task.tokens * QUERY_QUADS + task.heads * HEAD_QUADS;
  // All teams must meet each barrier.
  var rounds = 0u;
  for (var other = 0u; other < TEAMS; other++) { rounds = max(rounds, taskOf(group, other).blocks); }
  var peak = vec4f(LOWEST);
  var mass = vec4f();
  ${eachQuad((own) => `let part${own} = min(lane + ${own} * PAGE, HEAD_QUADS - 1); var sums${own} = mat4x4f();`)}

  for (var turn = 0u; turn < rounds; turn++) {
    let start = (task.firstBlock + turn * SPLITS) * BLOCK;
    let isBusy = turn < task.blocks;
    ${eachPage((page) => `var scores${page} = vec4f();`)}
    if (isBusy) {
      ${eachPage((page) => `let keys${page} = keysAt(pageOf(sequence, min(start + ${page} * PAGE, last)), group.y) + lane;`)}
      for (var pair = 0u; pair < HEAD_QUADS; pair += ${layout.headSize % 8 ? 1 : 2}) {
        ${unrolled(
          layout.headSize % 8 ? 1 : 2,
          (step) => `{
          let part = pair + ${step};
          let q = transpose(mat4x4f(${[...'xyzw'].map((lane) => `queries[starts.${lane} + part]`)}));
          ${eachPage((page) => `scores${page} = addProducts(scores${page}, q, unpack(cache[keys${page} + part * PAGE]));`)}
        }`,
        )}
      }
    }
    var highest = peak;
    ${eachPage(
      (page) => `
    // For a later position the distance wraps round, and so is outside any window.
    let isSeen${page} = (task.positions - (start + ${page} * PAGE + lane) < vec4u(params.window)) & vec4(isBusy);
    scores${page} = select(vec4f(LOWEST), scores${page} * params.scale, isSeen${page});
    highest = max(highest, scores${page});`,
    )}
    ofLanes[thread] = highest;
    workgroupBarrier();

    for (var other = 0u; other < PAGE; other++) { highest = max(highest, ofLanes[team * PAGE + other]); }
    let rescale = weightsOf(peak - highest);
    peak = highest;
    mass *= rescale;
    ${eachPage(
      (page) => `{
      let own = select(vec4f(), weightsOf(scores${page} - peak), isSeen${page});
      shares[team * BLOCK + ${page} * PAGE + lane] = own;
      mass += own;
    }`,
    )}
    workgroupBarrier();

    ${eachQuad((own) => `sums${own} = scaled(sums${own}, rescale);`)}
    for (var at = 0u; isBusy && at < BLOCK && start + at <= last; at += 4) {
      let values = valuesAt(pageOf(sequence, start + at), group.y);
      ${unrolled(
        4,
        (step) => `{
        // Later slots weigh nothing, but may hold anything, and so are not read.
        let slot = values + min(start + at + ${step}, last) % PAGE * HEAD_QUADS;
        let by = shares[team * BLOCK + at + ${step}];
        ${eachQuad((own) => `sums${own} = addValue(sums${own}, unpack(cache[slot + part${own}]), by);`)}
      }`,
      )}
    }
  }

  ofLanes[thread] = mass;
  workgroupBarrier();
  mass = vec4f();
  for (var other = 0u; other < PAGE; other++) { mass += ofLanes[team * PAGE + other]; }
  ${isSplit ? '' : 'if (task.blocks == 0) { return; }'}
  ${unrolled(4, (query) => {
    const stores = (place: string, divisor = ''): string =>
      eachQuad(
        (own) =>
          `if (lane + ${own} * PAGE < HEAD_QUADS) { ${place} + part${own}] = sums${own}[${query}]${divisor}; }`,
      );
    if (!isSplit) return stores(`output[starts[${query}]`, ` / mass[${query}]`);
    return `{
    let at = partialAt(task.tokens[${query}], task.heads[${query}], task.split);
    ${stores('partials[at')}
    if (lane == 0) { partials[at + HEAD_QUADS] = vec4f(peak[${query}], mass[${query}], 0, 0); }
  }`;
  })}
}`;
}

/** A workgroup for each head of each token. It joins the softmaxes of that query's splits. */
export function mergeShader(layout: CacheLayout): string {
  const { pages, splits } = SPLIT_ATTENTION;
  return /* wgsl */ `
${cacheWgsl(layout)}
${SOFTMAX_WGSL}
const SLICES = min(8u, 256 / HEAD_QUADS);
const THREADS = SLICES * HEAD_QUADS;

var<storage, read> partials: array<vec4f>;
var<storage, read_write> output: array<vec4f>;
var<workgroup> peaks: array<f32, ${splits}>;
var<workgroup> sums: array<vec4f, THREADS>;
var<workgroup> masses: array<f32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let splits = min(${splits}, tokenAt(group.y).position / (${pages} * PAGE) + 1);
  for (var split = thread; split < splits; split += THREADS) {
    peaks[split] = partials[partialAt(group.y, group.x, split) + HEAD_QUADS].x;
  }
  workgroupBarrier();

  var peak = LOWEST;
  for (var split = 0u; split < splits; split++) { peak = max(peak, peaks[split]); }
  var sum = vec4f();
  var mass = 0f;
  for (var split = thread / HEAD_QUADS; split < splits; split += SLICES) {
    let at = partialAt(group.y, group.x, split);
    let rescale = weightsOf(vec4f(peaks[split] - peak));
    sum = fma(partials[at + thread % HEAD_QUADS], rescale, sum);
    mass = fma(partials[at + HEAD_QUADS].y, rescale.x, mass);
  }
  sums[thread] = sum;
  masses[thread] = mass;
  workgroupBarrier();

  if (thread >= HEAD_QUADS) { return; }
  for (var other = thread + HEAD_QUADS; other < THREADS; other += HEAD_QUADS) {
    sum += sums[other];
    mass += masses[other];
  }
  output[group.y * QUERY_QUADS + group.x * HEAD_QUADS + thread] = sum / mass;
}`;
}
