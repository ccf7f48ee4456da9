import { BATCH_WGSL } from '../batch-metadata.ts';

export type LogitsType = 'float32' | 'float16';

/** A stripe is the ids that are equal modulo `STRIPES`, and a column likewise. */
export const STRIPES = 1024;
export const STRIPE_BYTES = 24;
export const STRIPE_THREADS = 64;
const COLUMNS = 256;
const LIST_LENGTH = 512;

/** The words that begin a `TopK`. A logit and an id follow for each candidate, best first. */
export const TOP_K = { mass: 0, weightedGaps: 1, temperedMass: 2, forcedLogit: 3, listed: 4 };
export const TOP_K_WORDS = 5;

const BITS_AT: Record<LogitsType, string> = {
  float32: 'return logits[at];',
  float16: /* wgsl */ `
    let half = (logits[at / 2] >> (at % 2 * 16)) & 0xffff;
    let special = ((half & 0x8000) << 16) | 0x7f800000 | ((half & 0x3ff) << 13);
    return select(bitcast<u32>(unpack2x16float(half).x), special, (half & 0x7c00) == 0x7c00);`,
};

/** WGSL may assume that floats are finite, so logits are compared as integers, and in that order. */
function sharedWgsl(type: LogitsType, vocabulary: number): string {
  return /* wgsl */ `
${BATCH_WGSL}
const VOCABULARY = ${vocabulary}u;
const STRIPES = ${STRIPES}u;
// The keys of minus infinity, and of NaN and infinity.
const MASKED = 0x007fffffu;
const NONSENSE = 0xffffffffu;

struct Entry { key: u32, id: u32 }
// Sums of exp(gap), of gap * exp(gap) and of exp(gap / temperature), with gaps from the best logit.
// Only the last is of logits after the repetition penalty.
struct Stripe { best: Entry, mass: f32, weightedGaps: f32, temperedMass: f32, unused: f32 }

var<storage, read> logits: array<u32>;

fn bitsAt(at: u32) -> u32 {
  ${BITS_AT[type]}
}

fn keyAt(at: u32) -> u32 {
  let bits = bitsAt(at);
  let key = select(bits | 0x80000000, ~bits, bits > 0x80000000);
  return select(key, NONSENSE, key < MASKED || key >= 0xff800000);
}

fn bitsOf(key: u32) -> u32 {
  return select(~key, key & 0x7fffffff, key >= 0x80000000);
}

fn gapOf(key: u32, peak: u32) -> f32 {
  return max(bitcast<f32>(bitsOf(key)) - bitcast<f32>(bitsOf(peak)), -1e30);
}

fn weightOf(gap: f32, temperature: f32) -> f32 {
  return select(select(exp(gap / temperature), 1, gap == 0), 0, gap < -80 * temperature);
}

fn beats(a: Entry, b: Entry) -> bool {
  return a.key > b.key || (a.key == b.key && a.id < b.id);
}`;
}

/** Each thread finds the best logit of a stripe, and its sums. Recent ids come sorted by stripe. */
export function stripeShader(type: LogitsType, vocabulary: number): string {
  return /* wgsl */ `
${sharedWgsl(type, vocabulary)}
var<storage, read_write> stripes: array<Stripe>;

@compute @workgroup_size(${STRIPE_THREADS})
fn main(@builtin(global_invocation_id) at: vec3u) {
  let request = requestAt(at.y);
  var best = Entry(MASKED, at.x);
  for (var id = at.x; id < VOCABULARY; id += STRIPES) {
    let key = keyAt(request.row + id);
    if (key > best.key) { best = Entry(key, id); }
  }
  let isBare = request.temperature == 0;
  var sums = vec3f(f32(isBare), 0, 0);
  var recent = request.recentIds;
  let end = recent + request.recentCount;
  while (recent < end && batch.words[recent] % STRIPES < at.x) { recent++; }
  for (var id = at.x; id < select(VOCABULARY, 0, isBare); id += STRIPES) {
    let key = keyAt(request.row + id);
    let isRecent = recent < end && batch.words[recent] == id;
    recent += u32(isRecent);
    if (key == MASKED) { continue; }
    let gap = gapOf(key, best.key);
    let logit = bitcast<f32>(bitsOf(key));
    let loss = select(0, logit - min(logit / request.penalty, logit * request.penalty), isRecent);
    let weight = weightOf(gap, 1);
    sums += vec3f(weight, weight * gap, weightOf(gap - loss, request.temperature));
  }
  stripes[at.y * STRIPES + at.x] = Stripe(best, sums.x, sums.y, sums.z, 0);
}`;
}

/**
 * A workgroup writes a row's `TopK`. Its k best logits all lie in the k columns whose own best are
 * highest, and are no worse than the lowest of those. So few logits pass that bar that each can find
 * its rank by counting. Where too many do, none is listed.
 */
export function topKShader(type: LogitsType, vocabulary: number): string {
  return /* wgsl */ `
${sharedWgsl(type, vocabulary)}
const COLUMNS = ${COLUMNS}u;
const LIST_LENGTH = ${LIST_LENGTH}u;

var<storage, read> stripes: array<Stripe>;
var<storage, read_write> results: array<u32>;
var<workgroup> bests: array<Entry, COLUMNS>;
var<workgroup> ranked: array<Entry, COLUMNS>;
var<workgroup> totals: array<vec3f, COLUMNS>;
var<workgroup> list: array<Entry, LIST_LENGTH>;
var<workgroup> passed: atomic<u32>;

@compute @workgroup_size(COLUMNS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) column: u32) {
  let request = requestAt(group.y);
  let own = group.y * STRIPES;
  var best = stripes[own + column].best;
  for (var at = column + COLUMNS; at < STRIPES; at += COLUMNS) {
    if (beats(stripes[own + at].best, best)) { best = stripes[own + at].best; }
  }
  bests[column] = best;
  workgroupBarrier();

  var rank = 0u;
  for (var other = 0u; other < COLUMNS; other++) { rank += u32(beats(bests[other], best)); }
  ranked[rank] = best;
  workgroupBarrier();

  let peak = ranked[0].key;
  var sums = vec3f();
  for (var at = column; at < STRIPES; at += COLUMNS) {
    let stripe = stripes[own + at];
    if (stripe.best.key == MASKED) { continue; }
    let gap = gapOf(stripe.best.key, peak);
    sums += vec3f(
      weightOf(gap, 1) * vec2f(stripe.mass, stripe.weightedGaps + gap * stripe.mass),
      weightOf(gap, request.temperature) * stripe.temperedMass);
  }
  totals[column] = sums;

  let bar = ranked[request.candidates - 1];
  let depth = (VOCABULARY + COLUMNS - 1) / COLUMNS;
  for (var at = column; at < request.candidates * depth; at += COLUMNS) {
    let id = at / request.candidates * COLUMNS + ranked[at % request.candidates].id % COLUMNS;
    if (id >= VOCABULARY) { continue; }
    let entry = Entry(keyAt(request.row + id), id);
    if (entry.key == MASKED || beats(bar, entry)) { continue; }
    list[min(atomicAdd(&passed, 1), LIST_LENGTH - 1)] = entry;
  }
  workgroupBarrier();

  let count = select(atomicLoad(&passed), 0, atomicLoad(&passed) > LIST_LENGTH);
  for (var at = column; at < count; at += COLUMNS) {
    var place = 0u;
    for (var other = 0u; other < count; other++) { place += u32(beats(list[other], list[at])); }
    if (place >= request.candidates) { continue; }
    results[request.result + ${TOP_K_WORDS} + 2 * place] = bitsOf(list[at].key);
    results[request.result + ${TOP_K_WORDS} + 2 * place + 1] = list[at].id;
  }
  if (column > 0) { return; }
  var total = vec3f();
  for (var other = 0u; other < COLUMNS; other++) { total += totals[other]; }
  // No true mass is under 1, so 0 stands for bad logits.
  results[request.result + ${TOP_K.mass}] = select(bitcast<u32>(total.x), 0, peak == NONSENSE);
  results[request.result + ${TOP_K.weightedGaps}] = bitcast<u32>(total.y);
  results[request.result + ${TOP_K.temperedMass}] = bitcast<u32>(total.z);
  results[request.result + ${TOP_K.forcedLogit}] = bitsAt(request.row + request.forcedId);
  results[request.result + ${TOP_K.listed}] = min(count, request.candidates);
}`;
}
