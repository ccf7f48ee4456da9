// All that differs from pass to pass, in one upload.
import { rotaryWaves } from '../../architectures/ops.ts';
import { PENALTY_WINDOW } from '../../runtime/sampler.ts';
import { PAGE_TOKENS, pagesFor, type BackendPlan, type PassRow } from '../backend.ts';
import { bitsOf } from './device.ts';

/** An id that an earlier pass is still to draw: the word of the sampler's records that will hold it. */
export interface PendingId {
  word: number;
}

export interface QueuedRow extends PassRow {
  /** The sequence's ids that the CPU has not seen yet, oldest first. The last one is this row's. */
  pending?: PendingId[];
}

/** What the GPU is to do with one row of logits. */
export interface SampleRequest {
  /** The token of the pass that the logits follow. */
  token: number;
  /** Where the row begins among the logits. */
  row: number;
  /** The word at which its record begins. */
  record: number;
  forcedId: number;
  isBare: number;
  topK: number;
  temperature: number;
  topP: number;
  /** Min-p, as a distance from the best token. */
  minPNats: number;
  penalty: number;
  point: number;
  recentIds: (number | PendingId)[];
}

/** A rotary whose frequencies have been read. */
export interface Rotation {
  frequencies: Float32Array;
  scale: number;
}

/** The sequences of a pass, and what a model needs to be told of them. */
export interface BatchRows {
  rows: QueuedRow[];
  rotations: Rotation[];
  /** The query heads that share a head of keys. */
  group: number;
}

export interface BatchMetadata {
  words: Uint32Array;
  /** The words into which the GPU must copy an id before the pass. */
  gaps: Map<number, PendingId>;
}

const REQUEST_INTEGERS = ['token', 'row', 'record', 'forcedId', 'isBare', 'topK'] as const;
const REQUEST_FLOATS = ['temperature', 'topP', 'minPNats', 'penalty', 'point'] as const;
const TOKEN_FIELDS = ['id', 'position', 'pages', 'hasAdapter', 'waves', 'embedding'];
const REQUEST_FIELDS = [...REQUEST_INTEGERS, ...REQUEST_FLOATS, 'recentIds', 'recentCount'];
const HEADER_WORDS = 3;
const BUNDLE_QUERIES = 4;
const BUNDLE_WORDS = 2;

/**
 * The queries of a head of keys are numbered token by token. A bundle is up to four in a row, from
 * one sequence, and is given by its first and its last.
 */
export function bundlesOf(rows: PassRow[], group: number): [first: number, last: number][] {
  const bundles: [number, number][] = [];
  let end = 0;
  for (const { ids } of rows) {
    const start = end;
    end += ids.length * group;
    for (let first = start; first < end; first += BUNDLE_QUERIES) {
      bundles.push([first, Math.min(first + BUNDLE_QUERIES, end) - 1]);
    }
  }
  return bundles;
}

/** Counts, requests, tokens and bundles, and then the lists that those point to. */
export function encodeBatchMetadata(
  requests: SampleRequest[],
  { rows, rotations, group }: BatchRows = { rows: [], rotations: [], group: 1 },
): BatchMetadata {
  const tokens = rows.reduce((sum, { ids }) => sum + ids.length, 0);
  const bundles = bundlesOf(rows, group);
  const gaps: BatchMetadata['gaps'] = new Map();
  const records: number[] = [];
  const lists: ArrayLike<number>[] = [];
  let length =
    requests.length * REQUEST_FIELDS.length +
    tokens * TOKEN_FIELDS.length +
    bundles.length * BUNDLE_WORDS;
  const pointTo = (list: ArrayLike<number>): number => {
    lists.push(list);
    return (length += list.length) - list.length;
  };
  const idAt = (word: number, id: number | PendingId): number => {
    if (typeof id === 'number') return id;
    gaps.set(HEADER_WORDS + word, id);
    return 0;
  };

  for (const request of requests) {
    const recentIds = request.recentIds.map((id, at) => idAt(length + at, id));
    records.push(
      ...REQUEST_INTEGERS.map((field) => request[field]),
      ...bitsOf(REQUEST_FLOATS.map((field) => request[field])),
      ...[pointTo(recentIds), recentIds.length],
    );
  }
  for (const row of rows) {
    const pages = pointTo(row.pages.slice(0, pagesFor(row.start + row.ids.length)));
    for (const [offset, id] of row.ids.entries()) {
      const position = row.start + offset;
      // They are computed on the CPU, because WGSL's sine is accurate only for small angles.
      const waves = length;
      for (const { frequencies, scale } of rotations) {
        pointTo(bitsOf(rotaryWaves(frequencies, scale, position)));
      }
      const own = row.embeddings?.get(id);
      records.push(
        ...[idAt(records.length, row.pending?.at(-1) ?? id), position, pages],
        ...[Number(row.adapter ?? false), waves, own ? pointTo(bitsOf(own)) : 0],
      );
    }
  }
  const words = new Uint32Array(HEADER_WORDS + length);
  let at = 0;
  for (const part of [[tokens, requests.length, bundles.length], records, ...bundles, ...lists]) {
    words.set(part, at);
    at += part.length;
  }
  return { words, gaps };
}

/** With a plan, it has room for that plan's tokens, each with `waves` cosines and sines. */
export function maxMetadataBytes(draws: number, plan?: BackendPlan, waves = 0): number {
  const requestWords = draws * (REQUEST_FIELDS.length + PENALTY_WINDOW);
  if (!plan) return 4 * (HEADER_WORDS + requestWords);
  const { graph, contextLength, passTokens } = plan;
  const lists = pagesFor(contextLength) + waves + graph.hidden;
  const tokenWords = passTokens * (TOKEN_FIELDS.length + BUNDLE_WORDS * graph.heads + lists);
  return 4 * (HEADER_WORDS + requestWords + tokenWords);
}

/** A struct, and the function that reads one from among the words after `start`. */
function recordWgsl(name: string, reader: string, fields: string[], start: string): string {
  const isFloat = (field: string): boolean => REQUEST_FLOATS.some((each) => each === field);
  const values = fields.map((field, at) =>
    isFloat(field) ? `floatAt(at + ${at})` : `batch.words[at + ${at}]`,
  );
  return /* wgsl */ `
struct ${name} { ${fields.map((field) => `${field}: ${isFloat(field) ? 'f32' : 'u32'}`).join(', ')} }

fn ${reader}(index: u32) -> ${name} {
  let at = ${start} + index * ${fields.length};
  return ${name}(${values.join(', ')});
}`;
}

export const BATCH_WGSL = /* wgsl */ `
struct BatchMetadata { tokens: u32, draws: u32, bundles: u32, words: array<u32> }
const PAGE = ${PAGE_TOKENS}u;
var<storage, read> batch: BatchMetadata;

// The fields pages, waves, embedding and recentIds are indexes of words. An embedding of 0 is none.
${recordWgsl('SampleRequest', 'requestAt', REQUEST_FIELDS, '0')}
${recordWgsl('Token', 'tokenAt', TOKEN_FIELDS, `batch.draws * ${REQUEST_FIELDS.length}`)}

fn floatAt(at: u32) -> f32 {
  return bitcast<f32>(batch.words[at]);
}

// A short bundle repeats its last query.
fn bundleAt(index: u32) -> vec4u {
  let at = batch.draws * ${REQUEST_FIELDS.length} + batch.tokens * ${TOKEN_FIELDS.length} + index * ${BUNDLE_WORDS};
  return min(batch.words[at] + vec4u(0, 1, 2, 3), vec4u(batch.words[at + 1]));
}

// The token that a row of activations belongs to.
fn tokenOfRow(row: u32, isDraws: u32) -> u32 {
  if (isDraws == 0) { return row; }
  return requestAt(row).token;
}

fn pageOf(token: Token, position: u32) -> u32 {
  return batch.words[token.pages + position / PAGE];
}`;
