// All that differs from pass to pass, in one upload.
import { rotaryWaves } from '../../architectures/ops.ts';
import { PAGE_TOKENS, pagesFor, tokensOf, type BackendPlan, type PassRow } from '../backend.ts';
import { bitsOf } from './device.ts';

const MAX_RECENT_IDS = 64;

/** What the GPU is to do with one row of logits. */
export interface SampleRequest {
  /** The token of the pass that the logits follow. */
  token: number;
  /** Where the row begins among the logits. */
  row: number;
  forcedId: number;
  /** How many of the likeliest ids it is to list. */
  candidates: number;
  /** The word at which its result begins. */
  result: number;
  /** These three are for the tempered mass. At a temperature of 0, no sums are taken. */
  temperature: number;
  penalty: number;
  recentIds: number[];
}

/** A rotary whose frequencies have been read. */
export interface Rotation {
  frequencies: Float32Array;
  scale: number;
}

const HEADER_WORDS = 2;
const REQUEST_WORDS = 9;
const TOKEN_WORDS = 6;

/** Counts, requests and tokens, and then the lists that those point to. */
export function encodeBatchMetadata(
  requests: SampleRequest[],
  rows: PassRow[] = [],
  rotations: Rotation[] = [],
): Uint32Array {
  const tokens = tokensOf(rows);
  const lists: Uint32Array[] = [];
  let length = requests.length * REQUEST_WORDS + tokens.length * TOKEN_WORDS;
  const pointTo = (list: Uint32Array): number => {
    lists.push(list);
    return (length += list.length) - list.length;
  };
  const tables = new Map(
    rows.map((row) => {
      const pages = row.pages.slice(0, pagesFor(row.start + row.ids.length));
      return [row, pointTo(Uint32Array.from(pages))];
    }),
  );
  const records = [
    ...requests.flatMap(({ recentIds, ...request }) => [
      ...[request.token, request.row, request.forcedId, request.candidates, request.result],
      ...bitsOf([request.temperature, request.penalty]),
      ...[pointTo(Uint32Array.from(recentIds)), recentIds.length],
    ]),
    ...tokens.flatMap(({ row, id, position }) => {
      // They are computed on the CPU, because WGSL's sine is accurate only for small angles.
      const waves = rotations.flatMap((each) =>
        rotaryWaves(each.frequencies, each.scale, position),
      );
      const own = row.embeddings?.get(id);
      return [
        ...[id, position, tables.get(row)!, Number(row.adapter ?? false)],
        ...[pointTo(bitsOf(waves)), own ? pointTo(bitsOf(own)) : 0],
      ];
    }),
  ];
  const words = new Uint32Array(HEADER_WORDS + length);
  let at = 0;
  for (const part of [[tokens.length, requests.length], records, ...lists]) {
    words.set(part, at);
    at += part.length;
  }
  return words;
}

/** With a plan, it has room for that plan's tokens, each with `waves` cosines and sines. */
export function maxMetadataBytes(draws: number, plan?: BackendPlan, waves = 0): number {
  const tokenWords = plan
    ? plan.passTokens * (TOKEN_WORDS + pagesFor(plan.contextLength) + waves + plan.graph.hidden)
    : 0;
  return 4 * (HEADER_WORDS + draws * (REQUEST_WORDS + MAX_RECENT_IDS) + tokenWords);
}

export const BATCH_WGSL = /* wgsl */ `
struct BatchMetadata { tokens: u32, draws: u32, words: array<u32> }
// The fields pages, waves, embedding and recentIds are indexes of words. An embedding of 0 is none.
struct Token { id: u32, position: u32, pages: u32, hasAdapter: u32, waves: u32, embedding: u32 }
struct SampleRequest {
  token: u32, row: u32, forcedId: u32, candidates: u32, result: u32,
  temperature: f32, penalty: f32, recentIds: u32, recentCount: u32,
}

const PAGE = ${PAGE_TOKENS}u;
var<storage, read> batch: BatchMetadata;

fn floatAt(at: u32) -> f32 {
  return bitcast<f32>(batch.words[at]);
}

fn requestAt(index: u32) -> SampleRequest {
  let at = index * ${REQUEST_WORDS};
  return SampleRequest(
    batch.words[at], batch.words[at + 1], batch.words[at + 2], batch.words[at + 3],
    batch.words[at + 4], floatAt(at + 5), floatAt(at + 6), batch.words[at + 7], batch.words[at + 8]);
}

fn tokenAt(index: u32) -> Token {
  let at = batch.draws * ${REQUEST_WORDS} + index * ${TOKEN_WORDS};
  return Token(
    batch.words[at], batch.words[at + 1], batch.words[at + 2], batch.words[at + 3],
    batch.words[at + 4], batch.words[at + 5]);
}

// The token that a row of activations belongs to.
fn tokenOfRow(row: u32, isDraws: u32) -> u32 {
  if (isDraws == 0) { return row; }
  return requestAt(row).token;
}

fn pageOf(token: Token, position: u32) -> u32 {
  return batch.words[token.pages + position / PAGE];
}`;
