// Draws a token from a row of logits as runtime/sampler.ts does, and writes its record.
import { ALTERNATIVES } from '../../../runtime/sampler.ts';
import { BATCH_WGSL } from '../batch-metadata.ts';
import { THREADS } from './rows.ts';

export type LogitsType = 'float32' | 'float16';

/** The words that begin a record. An id and a logit follow for each alternative, best first. */
export const RECORD = { id: 0, logit: 1, mass: 2, weightedGaps: 3, alternatives: 4 };
export const RECORD_WORDS = RECORD.alternatives + 2 * ALTERNATIVES;
/** Stands for an alternative where too few logits are unmasked. */
export const NO_ID = 2 ** 32 - 1;
export const SEGMENT_BYTES = 16;

// A list of this many fits the workgroup memory.
const MAX_SEGMENTS = 2048;

/** A row is cut into segments of consecutive ids, so that a search can skip those that are too poor. */
export function segmentsOf(vocabulary: number): { count: number; length: number } {
  const length = Math.max(64, 2 ** Math.ceil(Math.log2(vocabulary / MAX_SEGMENTS)));
  return { count: Math.ceil(vocabulary / length), length };
}

const BITS_AT: Record<LogitsType, string> = {
  float32: 'return logits[at];',
  float16: /* wgsl */ `
    let half = (logits[at / 2] >> (at % 2 * 16)) & 0xffff;
    let special = ((half & 0x8000) << 16) | 0x7f800000 | ((half & 0x3ff) << 13);
    return select(bitcast<u32>(unpack2x16float(half).x), special, (half & 0x7c00) == 0x7c00);`,
};

/** WGSL may assume that floats are finite, so logits are compared as integer keys of the same order. */
function sharedWgsl(type: LogitsType, vocabulary: number): string {
  const { count, length } = segmentsOf(vocabulary);
  return /* wgsl */ `
${BATCH_WGSL}
const VOCABULARY = ${vocabulary}u;
const SEGMENTS = ${count}u;
const SEGMENT = ${length}u;
const NO_ID = ${NO_ID}u;
// The keys of minus infinity, and of NaN and infinity.
const MASKED = 0x007fffffu;
const NONSENSE = 0xffffffffu;

struct Entry { key: u32, id: u32 }
// The sums of exp(gap) and of gap * exp(gap), with gaps from the segment's best logit.
struct Segment { best: Entry, mass: f32, weightedGaps: f32 }

var<storage, read> logits: array<u32>;

fn bitsAt(at: u32) -> u32 {
  ${BITS_AT[type]}
}

fn keyOf(bits: u32) -> u32 {
  let key = select(bits | 0x80000000, ~bits, bits > 0x80000000);
  return select(key, NONSENSE, key < MASKED || key >= 0xff800000);
}

fn rawEntry(row: u32, id: u32) -> Entry {
  if (id >= VOCABULARY) { return Entry(MASKED, NO_ID); }
  return Entry(keyOf(bitsAt(row + id)), id);
}

fn bitsOf(key: u32) -> u32 {
  return select(~key, key & 0x7fffffff, key >= 0x80000000);
}

fn logitOf(key: u32) -> f32 {
  return bitcast<f32>(bitsOf(key));
}

fn gapOf(key: u32, peak: u32) -> f32 {
  return max(logitOf(key) - logitOf(peak), -1e30);
}

fn weightOf(gap: f32, temperature: f32) -> f32 {
  return select(select(exp(gap / temperature), 1, gap == 0), 0, gap < -80 * temperature);
}

fn beats(a: Entry, b: Entry) -> bool {
  return a.key > b.key || (a.key == b.key && a.id < b.id);
}

fn better(a: Entry, b: Entry) -> Entry {
  if (beats(b, a)) { return b; }
  return a;
}`;
}

/** Each thread finds the best logit of a segment, and its sums. */
export function segmentShader(type: LogitsType, vocabulary: number): string {
  return /* wgsl */ `
${sharedWgsl(type, vocabulary)}
var<storage, read_write> segments: array<Segment>;

@compute @workgroup_size(${THREADS})
fn main(@builtin(global_invocation_id) at: vec3u) {
  if (at.x >= SEGMENTS) { return; }
  let request = requestAt(at.y);
  let first = at.x * SEGMENT;
  var best = Entry(MASKED, first);
  for (var id = first; id < first + SEGMENT; id++) { best = better(best, rawEntry(request.row, id)); }
  var sums = vec2f(f32(request.isBare), 0);
  for (var id = first; id < first + SEGMENT && request.isBare == 0; id++) {
    let key = rawEntry(request.row, id).key;
    let gap = gapOf(key, best.key);
    sums += select(weightOf(gap, 1) * vec2f(1, gap), vec2f(), key == MASKED);
  }
  segments[at.y * SEGMENTS + at.x] = Segment(best, sums.x, sums.y);
}`;
}

/**
 * A workgroup for each draw. Top-k, top-p and the draw itself each ask at which token a running
 * total passes a mark, and a radix search answers that without sorting. Its weights are integers,
 * so the order in which threads add them cannot change a token.
 */
export function drawShader(type: LogitsType, vocabulary: number): string {
  return /* wgsl */ `
${sharedWgsl(type, vocabulary)}
const THREADS = 256u;
const BINS = THREADS;
// The weights of a row add up to 2^31, so one that is exp(-22) of the best rounds to nothing.
const NEGLIGIBLE = 22f;
const TOP_K = 0u;
const TOP_P = 1u;
const DRAW = 2u;

// Where a search goes on: its bin, how many tokens that holds, one of them, and the mark within it.
struct Narrowed { bin: u32, count: u32, id: u32, mark: u32 }

var<storage, read> segments: array<Segment>;
var<storage, read_write> records: array<u32>;
var<workgroup> entries: array<Entry, THREADS>;
var<workgroup> finalists: array<Entry, 16>;
var<workgroup> moments: array<vec2f, THREADS>;
var<workgroup> hasRecent: array<atomic<u32>, (SEGMENTS + 31) / 32>;
var<workgroup> listed: array<u32, SEGMENTS>;
var<workgroup> listLength: atomic<u32>;
var<workgroup> totals: array<atomic<u32>, 2>;
var<workgroup> binAmounts: array<atomic<u32>, BINS>;
var<workgroup> binCounts: array<atomic<u32>, BINS>;
var<workgroup> binIds: array<atomic<u32>, BINS>;
var<workgroup> narrowed: Narrowed;
var<private> thread: u32;
var<private> firstSegment: u32;

fn bestOfAll(own: Entry) -> Entry {
  entries[thread] = own;
  workgroupBarrier();
  var best = own;
  if (thread < 16) {
    for (var other = thread + 16; other < THREADS; other += 16) { best = better(best, entries[other]); }
    finalists[thread] = best;
  }
  workgroupBarrier();
  for (var other = 0u; other < 16; other++) { best = better(best, finalists[other]); }
  return best;
}

// Each next best is the best of its segment, or shares a segment with a better one.
fn writeAlternatives(request: SampleRequest) -> Entry {
  var top: array<Entry, ${ALTERNATIVES}>;
  for (var place = 0u; place < select(${ALTERNATIVES}u, 1u, request.isBare != 0); place++) {
    var own = Entry(MASKED, NO_ID);
    for (var at = thread; at < SEGMENTS + place * SEGMENT; at += THREADS) {
      var entry: Entry;
      if (at < SEGMENTS) {
        entry = segments[firstSegment + at].best;
      } else {
        let beside = top[(at - SEGMENTS) / SEGMENT].id;
        entry = rawEntry(request.row, beside - beside % SEGMENT + (at - SEGMENTS) % SEGMENT);
      }
      if (place == 0 || beats(top[place - 1], entry)) { own = better(own, entry); }
    }
    let best = bestOfAll(own);
    top[place] = best;
    if (thread == 0) {
      let at = request.record + ${RECORD.alternatives} + 2 * place;
      records[at] = select(best.id, NO_ID, best.key == MASKED);
      records[at + 1] = bitsOf(best.key);
    }
  }
  return top[0];
}

fn writeMoments(request: SampleRequest, peak: u32) {
  var sums = vec2f();
  for (var at = thread; at < SEGMENTS; at += THREADS) {
    let segment = segments[firstSegment + at];
    if (segment.best.key == MASKED) { continue; }
    let gap = gapOf(segment.best.key, peak);
    sums += weightOf(gap, 1) * vec2f(segment.mass, segment.weightedGaps + gap * segment.mass);
  }
  moments[thread] = sums;
  workgroupBarrier();
  if (thread == 0) {
    for (var other = 1u; other < THREADS; other++) { sums += moments[other]; }
    // No true mass is under 1, so 0 stands for bad logits.
    records[request.record + ${RECORD.mass}] = select(bitcast<u32>(sums.x), 0, peak == NONSENSE);
    records[request.record + ${RECORD.weightedGaps}] = bitcast<u32>(sums.y);
  }
}

fn holdsRecent(segment: u32) -> bool {
  return ((atomicLoad(&hasRecent[segment / 32]) >> (segment % 32)) & 1) == 1;
}

// This is the logit after the repetition penalty, which only ever lowers it.
fn entryOf(request: SampleRequest, id: u32) -> Entry {
  let raw = rawEntry(request.row, id);
  if (request.recentCount == 0 || raw.key == MASKED || !holdsRecent(id / SEGMENT)) { return raw; }
  var isRecent = false;
  for (var at = 0u; at < request.recentCount; at++) { isRecent |= batch.words[request.recentIds + at] == id; }
  let logit = logitOf(raw.key);
  let lowered = max(min(logit / request.penalty, logit * request.penalty), -1e38);
  return Entry(select(raw.key, keyOf(bitcast<u32>(lowered)), isRecent), id);
}

fn bestAfterPenalty(request: SampleRequest) -> Entry {
  for (var at = thread; at < request.recentCount; at += THREADS) {
    let segment = min(batch.words[request.recentIds + at] / SEGMENT, SEGMENTS - 1);
    atomicOr(&hasRecent[segment / 32], 1u << (segment % 32));
  }
  workgroupBarrier();
  var own = Entry(MASKED, NO_ID);
  for (var at = thread; at < SEGMENTS; at += THREADS) {
    if (!holdsRecent(at)) { own = better(own, segments[firstSegment + at].best); }
  }
  for (var at = thread; at < request.recentCount * SEGMENT; at += THREADS) {
    let recent = batch.words[request.recentIds + at / SEGMENT];
    own = better(own, entryOf(request, recent - recent % SEGMENT + at % SEGMENT));
  }
  return bestOfAll(own);
}

// Lists the segments that may hold a key of at least this, among some ids. Returns their tokens' count.
fn listSegments(key: u32, ids: vec2u) -> u32 {
  workgroupBarrier();
  if (thread == 0) { atomicStore(&listLength, 0); }
  atomicStore(&binAmounts[thread], 0);
  atomicStore(&binCounts[thread], 0);
  workgroupBarrier();
  for (var at = ids.x / SEGMENT + thread; at <= ids.y / SEGMENT; at += THREADS) {
    if (segments[firstSegment + at].best.key >= key) { listed[atomicAdd(&listLength, 1)] = at; }
  }
  workgroupBarrier();
  return atomicLoad(&listLength) * SEGMENT;
}

fn listedEntry(request: SampleRequest, at: u32) -> Entry {
  return entryOf(request, listed[at / SEGMENT] * SEGMENT + at % SEGMENT);
}

// The factor that brings the weights down to the token last to a total of about 2^31.
fn scaleOf(request: SampleRequest, peak: u32, last: Entry) -> f32 {
  let count = listSegments(last.key, vec2u(0, VOCABULARY - 1));
  var own = vec2u();
  for (var at = thread; at < count; at += THREADS) {
    let entry = listedEntry(request, at);
    if (beats(last, entry)) { continue; }
    let amount = u32(weightOf(gapOf(entry.key, peak), request.temperature) * 0x1p24f);
    own += vec2u(amount >> 12, amount & 4095);
  }
  atomicAdd(&totals[0], own.x);
  atomicAdd(&totals[1], own.y);
  workgroupBarrier();
  return 0x1p55f / max(0x1p24f, 4096 * f32(atomicLoad(&totals[0])) + f32(atomicLoad(&totals[1])));
}

// The bin in which the running total passes the mark. The first pass of a search also sets the mark.
fn narrow(request: SampleRequest, search: u32, isFirst: bool) -> Narrowed {
  var mark = narrowed.mark;
  if (isFirst) {
    var total = 0u;
    for (var bin = 0u; bin < BINS; bin++) { total += atomicLoad(&binAmounts[bin]); }
    // Top-p ends where its share is reached, and a draw where its share is passed.
    let share = select(request.point, request.topP * (1 - 0x1p-22f), search == TOP_P);
    mark = min(total - 1, select(u32(share * f32(total)), request.topK - 1, search == TOP_K));
  }
  var bin = 0u;
  while (bin < BINS - 1 && atomicLoad(&binAmounts[bin]) <= mark) {
    mark -= atomicLoad(&binAmounts[bin]);
    bin++;
  }
  return Narrowed(bin, atomicLoad(&binCounts[bin]), atomicLoad(&binIds[bin]), mark);
}

// Searches the tokens from the peak down to last. Ties go in the order of their ids, and so does a
// draw that nothing has ranked.
fn find(request: SampleRequest, search: u32, peak: u32, last: Entry, scale: f32) -> Entry {
  let isRanked = request.topK > 0 || request.topP < 1;
  var keys = vec2u(last.key, peak);
  var ids = vec2u(0, VOCABULARY - 1);
  var found = 0u;
  // Each pass settles eight bits of a key or an id.
  for (var turn = 0u; turn < 8; turn++) {
    let isOnKeys = isRanked && keys.x < keys.y;
    let shift = 24 - min(24, countLeadingZeros(select(ids.y - ids.x, keys.y - keys.x, isOnKeys)));
    let count = listSegments(keys.x, ids);
    for (var at = thread; at < count; at += THREADS) {
      let entry = listedEntry(request, at);
      let isInside = entry.key >= keys.x && entry.key <= keys.y && entry.id >= ids.x && entry.id <= ids.y;
      if (!isInside || beats(last, entry)) { continue; }
      let weight = weightOf(gapOf(entry.key, peak), request.temperature);
      let amount = select(u32(weight * scale + 0.5), 1, search == TOP_K);
      if (amount == 0) { continue; }
      let bin = select(entry.id - ids.x, keys.y - entry.key, isOnKeys) >> shift;
      atomicAdd(&binAmounts[bin], amount);
      atomicAdd(&binCounts[bin], 1);
      atomicStore(&binIds[bin], entry.id);
    }
    workgroupBarrier();
    if (thread == 0) { narrowed = narrow(request, search, turn == 0); }
    let next = workgroupUniformLoad(&narrowed);
    found = next.id;
    if (next.count <= 1) { break; }
    let width = (1u << shift) - 1;
    if (isOnKeys) {
      keys.y -= next.bin << shift;
      keys.x = keys.y - min(width, keys.y - keys.x);
    } else {
      ids.x += next.bin << shift;
      ids.y = min(ids.y, ids.x + width);
    }
  }
  return entryOf(request, found);
}

// The worst token that is at most this many nats under the peak, after the temperature.
fn floorUnder(request: SampleRequest, peak: u32, nats: f32) -> Entry {
  return Entry(keyOf(bitcast<u32>(max(logitOf(peak) - nats * request.temperature, -2e38))), NO_ID);
}

fn draw(request: SampleRequest, rawBest: Entry) -> u32 {
  if (request.forcedId != NO_ID) { return request.forcedId; }
  var best = rawBest;
  if (request.recentCount > 0) { best = bestAfterPenalty(request); }
  if (request.temperature == 0) { return best.id; }
  var last = floorUnder(request, best.key, NEGLIGIBLE);
  let scale = scaleOf(request, best.key, last);
  for (var search = TOP_K; search <= DRAW; search++) {
    if ((search == TOP_K && request.topK == 0) || (search == TOP_P && request.topP >= 1)) { continue; }
    if (search == DRAW) { last = better(last, floorUnder(request, best.key, request.minPNats)); }
    last = find(request, search, best.key, last, scale);
  }
  return last.id;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  firstSegment = group.y * SEGMENTS;
  let request = requestAt(group.y);
  let best = writeAlternatives(request);
  writeMoments(request, best.key);
  let id = min(draw(request, best), VOCABULARY - 1);
  if (thread > 0) { return; }
  records[request.record + ${RECORD.id}] = id;
  records[request.record + ${RECORD.logit}] = bitsAt(request.row + id);
}`;
}
