import type { Architecture } from '../../../convert/architecture.ts';
import { PAGE_TOKENS } from '../../backend.ts';
import { AGENDA_WGSL } from '../agenda.ts';
import { THREADS } from '../packing.ts';

/** A page of one layer holds, for each head, its keys as [quad, slot] and values as [slot, quad]. */
function headsWgsl({ heads, kvHeads, headSize }: Architecture): string {
  return /* wgsl */ `
const HEADS = ${heads}u;
const KV_HEADS = ${kvHeads}u;
const HEAD_QUADS = ${headSize / 4}u;

fn keysAt(page: u32, head: u32) -> u32 {
  return (page * KV_HEADS + head) * 2 * PAGE * HEAD_QUADS;
}

fn valuesAt(page: u32, head: u32) -> u32 {
  return keysAt(page, head) + PAGE * HEAD_QUADS;
}`;
}

/**
 * Ends the fused projection of queries, keys and values: rotates, and writes to the cache. A quad of
 * a query or key holds two rotary pairs. Both are in that order, so their product is unchanged.
 */
export function rotateAndCache(shape: Architecture): string {
  return /* wgsl */ `
${headsWgsl(shape)}
var<storage, read> rope: array<vec4f>;
var<storage, read_write> queries: array<vec4f>;
var<storage, read_write> cache: array<vec4f>;

fn finish(index: u32, quad: u32, value: vec4f) {
  let token = tokenAt(index);
  let head = quad / HEAD_QUADS;
  let part = quad % HEAD_QUADS;
  let page = pageOf(token, token.position);
  let slot = token.position % PAGE;
  let waves = rope[token.position * HEAD_QUADS + part];
  let rotated = fma(value, waves.xyxy, vec4f(-value.zw, value.xy) * waves.zwzw);
  if (head < HEADS) {
    queries[index * HEADS * HEAD_QUADS + quad] = rotated;
  } else if (head < HEADS + KV_HEADS) {
    cache[keysAt(page, head - HEADS) + part * PAGE + slot] = rotated;
  } else {
    cache[valuesAt(page, head - HEADS - KV_HEADS) + slot * HEAD_QUADS + part] = value;
  }
}`;
}

/** A head's norm needs outputs of several workgroups, so with one the rotation is a dispatch too. */
export function headNormShader(shape: Architecture): string {
  return /* wgsl */ `
${AGENDA_WGSL}
${rotateAndCache(shape)}
const QUADS = (HEADS + 2 * KV_HEADS) * HEAD_QUADS;
var<storage, read> source: array<vec4f>;
var<storage, read> gain: array<vec4f>;

@compute @workgroup_size(${THREADS})
fn main(@builtin(global_invocation_id) at: vec3u) {
  if (at.x >= QUADS) { return; }
  let head = at.x / HEAD_QUADS;
  var value = source[at.y * QUADS + at.x];
  if (head < HEADS + KV_HEADS) {
    var square = 0f;
    for (var part = 0u; part < HEAD_QUADS; part++) {
      let x = source[at.y * QUADS + head * HEAD_QUADS + part];
      square += dot(x, x);
    }
    value *= inverseSqrt(square / ${shape.headSize} + ${shape.normEpsilon});
    value *= gain[select(0, HEAD_QUADS, head >= HEADS) + at.x % HEAD_QUADS];
  }
  finish(at.y, at.x, value);
}`;
}

/**
 * A workgroup for each head of each token. It takes a block of positions at a time: a thread scores
 * each, and then teams of threads add up the values of a page each, with a softmax that is rescaled
 * as it goes. The order of the sums depends on the token's position alone.
 */
export function attentionShader(shape: Architecture): string {
  const threads = Math.min(256, 4 * shape.headSize);
  const teams = Math.min(threads / PAGE_TOKENS, Math.floor(threads / (shape.headSize / 4)));
  return /* wgsl */ `
${AGENDA_WGSL}
${headsWgsl(shape)}
const BLOCK = ${threads}u;
const TEAMS = ${teams}u;
const LOWEST = -1e30f;

var<storage, read> queries: array<vec4f>;
var<storage, read> cache: array<vec4f>;
var<storage, read_write> attended: array<vec4f>;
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
  let query = (group.y * HEADS + group.x) * HEAD_QUADS;
  let head = group.x / (HEADS / KV_HEADS);
  let team = thread / HEAD_QUADS;
  var peak = LOWEST;
  var mass = 0f;
  var sum = vec4f();

  for (var start = 0u; start <= token.position; start += BLOCK) {
    var score = LOWEST;
    if (start + thread <= token.position) {
      let key = keysAt(pageOf(token, start + thread), head) + thread % PAGE;
      var products = vec4f();
      for (var part = 0u; part < HEAD_QUADS; part++) {
        products = fma(queries[query + part], cache[key + part * PAGE], products);
      }
      score = dot(products, vec4f(${shape.headSize ** -0.5}));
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
        let value = cache[values + min(slot, end - 1 - first) * HEAD_QUADS];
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
  attended[query + thread] = sum / mass;
}`;
}
