// In a page, each layer's heads follow each other. A head has its keys as two panels [dimension][8
// tokens], and then its values as panels [token][8 dimensions], so both products are float tiles.
import { ZEROS } from './addresses';
import { inputBytes, multiplyFloatTile } from './float';
import { F32 } from './formats';
import { exp, largest, storePair, sumOf } from './lanes';
import { tokenAt } from './rows';

const PAGE_TOKENS: usize = 16;
// Lighter weights count for nothing, and their products would be subnormal, which is slow.
const MIN_GAP: f32 = -60;

@unmanaged
export class Attention {
  format: i32;
  heads: usize;
  kvHeads: usize;
  headSize: usize;
  /** Where this layer begins in a page. */
  layerOffset: usize;
  scale: f32;
  window: i32;
  tokens: usize;
  /** The number of tiles; then for each the first of up to four queries of a sequence, and how many. */
  tiles: usize;
  query: usize;
  queryStride: usize;
  key: usize;
  value: usize;
  keyStride: usize;
  output: usize;
}

/** A task is one head, since tokens that follow each other share the cache lines of their keys. */
export function writeKv(job: Attention, head: usize, rows: usize): void {
  const unit = inputBytes(job.format);
  const size = job.headSize;
  for (let row: usize = 0; row < rows; row++) {
    const token = tokenAt(job.tokens, row);
    const slot = usize(token.position) % PAGE_TOKENS;
    const own = pageOf(token.pages, token.position) + job.layerOffset + 4 * head * size * unit;
    const lane = job.format === F32 ? 4 * (slot % 8) : 4 * (slot % 4) + 2 * ((slot / 4) % 2);
    let keys = own + (slot / 8) * size * unit + lane;
    let values = own + (2 * size + slot) * unit;
    const first = row * job.keyStride + head * size * 4;
    for (let at = first; at < first + size * 4; at += 32) {
      const key = job.key + at;
      const value = job.value + at;
      if (job.format === F32) {
        storePair(values, v128.load(value), v128.load(value, 16));
        for (let one: usize = 0; one < 8; one++) {
          store<f32>(keys + 32 * one, load<f32>(key + 4 * one));
        }
      } else {
        v128.store(values, eightHalves(value));
        const halves = eightHalves(key);
        // @unroll
        for (let one = 0; one < 8; one++) {
          v128.store16_lane(keys + 16 * (one / 2 + 4 * (one % 2)), halves, u8(one));
        }
      }
      keys += 8 * unit;
      values += PAGE_TOKENS * unit;
    }
  }
}

/** Rounds eight floats, and pairs each of the first four with the one that is four after it. */
function eightHalves(at: usize): v128 {
  return v128.or(toHalves(v128.load(at)), i32x4.shl(toHalves(v128.load(at, 16)), 16));
}

/** What is too large is clamped, and what would be subnormal becomes zero. */
function toHalves(floats: v128): v128 {
  const rebased = i32x4.add(f32x4.abs(floats), i32x4.splat(0x1000 - (112 << 23)));
  const rounded = i32x4.min_s(i32x4.shr_s(rebased, 13), i32x4.splat(0x7bff));
  const normal = v128.and(rounded, i32x4.gt_s(rounded, i32x4.splat(0x3ff)));
  return v128.or(normal, i32x4.shl(i32x4.shr_u(floats, 31), 15));
}

function pageOf(pages: usize, position: i32): usize {
  return load<usize>(pages + (usize(position) / PAGE_TOKENS) * 4);
}

/** Four queries share one reading of a head's cache. They are numbered [token][head of the group]. */
export function attend(job: Attention, task: usize, scratch: usize): void {
  const format = job.format;
  const tiles = load<usize>(job.tiles);
  const kvHead = task / tiles;
  const first = load<usize>(job.tiles + 8 * (task % tiles), 4);
  const count = load<usize>(job.tiles + 8 * (task % tiles), 8);
  const group = job.heads / job.kvHeads;
  const size = job.headSize;
  const rowBytes = size * 4;
  const panelBytes = size * inputBytes(format);
  const head = job.layerOffset + 4 * kvHead * panelBytes;
  const pages = tokenAt(job.tokens, first / group).pages;
  const start = max(0, tokenAt(job.tokens, first / group).position + 1 - job.window) & ~15;
  const end = tokenAt(job.tokens, (first + count - 1) / group).position + 1;
  // It undoes the way in which halves are read.
  const widening: f32 = format === F32 ? 1 : reinterpret<f32>((127 + 112) << 23);

  const queries = scratch;
  const sums = queries + 4 * rowBytes;
  const totals = sums + 4 * rowBytes;
  const stride = usize((end - start + 15) & ~15) * 4 + 64;
  const scores = totals + 64 - 4 * usize(start);
  for (let own: usize = 0; own < 4; own++) {
    const from = job.query + placeOf(job, first + min(own, count - 1), kvHead);
    scaleRow(from, queries + own * rowBytes, rowBytes, job.scale * widening);
  }
  for (let at = start; at < end; at += 8) {
    const keys = pageOf(pages, at) + head + usize((at >> 3) & 1) * panelBytes;
    if (at % 16 === 0 && at + 16 < end) prefetch(pageOf(pages, at + 16) + head, 2 * panelBytes);
    multiplyFloatTile(format, keys, size, queries, rowBytes, ZEROS, 0, scores + 4 * at, stride);
  }
  for (let own: usize = 0; own < 4; own++) {
    const row = scores + own * stride;
    const last = tokenAt(job.tokens, (first + min(own, count - 1)) / group).position;
    if (own < count) {
      for (let at = start; at <= last - job.window; at++) store<f32>(row + 4 * at, -Infinity);
      for (let at = last + 1; at < end + 4; at++) store<f32>(row + 4 * at, -Infinity);
      store<f32>(totals + 4 * own, softmax(row + 4 * start, row + 4 * end, widening));
    }
    for (let at: usize = 0; at < rowBytes; at += 16)
      v128.store(sums + own * rowBytes + at, f32x4.splat(0));
  }
  for (let at = start; at < end; at += 16) {
    let values = pageOf(pages, at) + head + 2 * panelBytes;
    const tokens = min(16, end - at);
    if (at + 16 < end) prefetch(pageOf(pages, at + 16) + head + 2 * panelBytes, 2 * panelBytes);
    for (
      let to = sums;
      to < sums + rowBytes;
      to += 32, values += PAGE_TOKENS * inputBytes(format)
    ) {
      multiplyFloatTile(
        format,
        values,
        tokens,
        scores + 4 * at,
        stride,
        to,
        rowBytes,
        to,
        rowBytes,
      );
    }
  }
  for (let own: usize = 0; own < count; own++) {
    const to = job.output + placeOf(job, first + own, kvHead);
    scaleRow(sums + own * rowBytes, to, rowBytes, 1 / load<f32>(totals + 4 * own));
  }
}

/** The processor cannot guess where the next page lies. These loads wait for memory all at once. */
function prefetch(start: usize, bytes: usize): void {
  for (let at = start; at < start + bytes; at += 64) load<u8>(at);
}

function placeOf(job: Attention, query: usize, kvHead: usize): usize {
  const group = job.heads / job.kvHeads;
  return (query / group) * job.queryStride + (kvHead * group + (query % group)) * job.headSize * 4;
}

function scaleRow(from: usize, to: usize, bytes: usize, factor: f32): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(to + at, f32x4.mul(v128.load(from + at), f32x4.splat(factor)));
  }
}

/** Leaves the numerators, times `factor`, in place of the scores, and returns the denominator. */
function softmax(start: usize, end: usize, factor: f32): f32 {
  let peaks = f32x4.splat(-Infinity);
  for (let at = start; at < end; at += 16) peaks = f32x4.pmax(peaks, v128.load(at));
  peaks = largest(peaks);
  const floor = f32x4.splat(MIN_GAP);
  let totals = f32x4.splat(0);
  for (let at = start; at < end; at += 16) {
    const gaps = f32x4.sub(v128.load(at), peaks);
    const weights = v128.andnot(exp(gaps), f32x4.lt(gaps, floor));
    v128.store(at, f32x4.mul(weights, f32x4.splat(factor)));
    totals = f32x4.add(totals, weights);
  }
  return sumOf(totals);
}
