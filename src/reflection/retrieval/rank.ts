// Ranks passages against a question, by their words and by their meaning.
import type { Embedder, Message } from '../../engine/model.ts';
import { fold, LETTER, termOf, termsOf } from '../text/terms.ts';
import { UNSPACED } from '../text/words.ts';
import type { Block } from './documents/document.ts';
import type { Passage } from './passage.ts';
import { comparableTerms, relevanceTo, subjectOf } from './support.ts';

/** A passage of a file, with its embedding once it has one. */
export interface Indexed {
  passage: Passage;
  vector?: Float32Array;
}

export interface Ranked {
  passage: Passage;
  /** From 0 to 1. BM25 and cosine similarity are each divided by their best score. */
  score: number;
  sharesWords: boolean;
}

export interface Query {
  question: string;
  /** The previous question, which a follow-up depends on. */
  earlier?: string;
  /** A guess at the answer. Even a wrong one has the words of the right one: "married" for "wife". */
  guess?: string;
}

interface RankOptions {
  embedder?: Embedder | null;
  /** The share of the score that comes from embeddings. */
  meaningWeight?: number;
  /** The question waits for at most this many passages to be embedded. */
  maxEmbedded?: number;
  signal?: AbortSignal;
}

const MIN_SHARE_OF_BEST = 0.6;
const EMBEDDING_WEIGHT = 0.5;
const CONTEXT_WEIGHT = 0.4;
const MAX_QUERY_TERMS = 64;
const MAX_EMBEDDED_NOW = 64;
const COVERED = { minShare: 0.75, minTerms: 2, candidates: 3 };
const FOLLOW_UP =
  /^(?:and|what about|how about)\b|\b(?:he|she|it|they|his|her|its|their|them|that|those|there)\b/i;

// The usual constants of BM25.
const K1 = 1.2;
const B = 0.75;

/** Hybrid search, best first. BM25 finds names and numbers, and embeddings find paraphrases. */
export async function rankPassages(
  index: Indexed[],
  { question, earlier, guess = '' }: Query,
  {
    embedder,
    meaningWeight = EMBEDDING_WEIGHT,
    maxEmbedded = MAX_EMBEDDED_NOW,
    signal,
  }: RankOptions = {},
): Promise<Ranked[]> {
  const asked = termsOf(question).slice(-MAX_QUERY_TERMS);
  const context = contextOf({ question, earlier });
  const weights = new Map(
    termsOf(`${context} ${guess}`)
      .slice(-MAX_QUERY_TERMS)
      .map((term) => [term, CONTEXT_WEIGHT]),
  );
  for (const term of asked) weights.set(term, 1);
  const texts = index.map(({ passage }) => searchText(passage));
  const words = normalise(bm25(texts, weights));

  let meaning = words;
  if (embedder) {
    const missing = [...index.keys()]
      .filter((at) => !index[at].vector)
      .sort((a, b) => words[b] - words[a])
      .slice(0, maxEmbedded);
    const wanted = [`${question} ${context} ${guess}`.trim(), ...missing.map((at) => texts[at])];
    const [query, ...fresh] = await embedder.embed(wanted, signal);
    const vectors = index.map(({ vector }) => vector);
    missing.forEach((at, place) => (vectors[at] = fresh[place]));
    meaning = normalise(vectors.map((vector) => (vector ? similarity(query, vector) : 0)));
  }
  return index
    .map(({ passage }, at) => ({
      passage,
      score: meaningWeight * meaning[at] + (1 - meaningWeight) * words[at],
      sharesWords: words[at] > 0,
    }))
    .sort((a, b) => b.score - a.score);
}

/** Whether one passage has nearly all of a question's words. */
export async function isCovered(index: Indexed[], question: string): Promise<boolean> {
  if (comparableTerms(question).length < COVERED.minTerms) return false;
  const best = bestOf(await rankPassages(index, { question }), COVERED.candidates);
  return best.some((passage) => relevanceTo(question, [passage]) >= COVERED.minShare);
}

/** The earlier question, if this one depends on it. */
export function contextOf({ question, earlier = '' }: Query): string {
  return termsOf(question).length < 3 || FOLLOW_UP.test(question) ? earlier : '';
}

export function queryOf(messages: Message[]): Query {
  const asked = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
  const [question = '', earlier] = asked.slice(-2).map(subjectOf).reverse();
  return { question, earlier };
}

/** The best few of a ranking, without those that are far behind the first. */
export function bestOf(ranked: Ranked[], max: number): Passage[] {
  return ranked
    .slice(0, max)
    .filter(({ score }) => score >= ranked[0].score * MIN_SHARE_OF_BEST)
    .map(({ passage }) => passage);
}

/** An article's passages seldom repeat the name of its subject, so they are searched with it. */
export function searchText({ file, work, heading, text }: Block & Partial<Passage>): string {
  return [work && file, heading, text].filter(Boolean).join('\n');
}

function normalise(scores: number[]): number[] {
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return scores.map((score) => (score > 0 ? score / best : 0));
}

/** The cosine of two embeddings. */
export function similarity(one: Float32Array, other: Float32Array): number {
  return one.reduce((sum, value, index) => sum + value * other[index], 0);
}

/** The BM25 score of each text, for terms with their weights. */
function bm25(texts: string[], query: Map<string, number>): number[] {
  if (query.size === 0) return texts.map(() => 0);
  // Only words that could stem to a term are stemmed, so a whole book needs no index.
  const candidates = new RegExp([...query.keys()].map(patternOf).join('|'), 'gu');
  const documentFrequency = new Map<string, number>();
  const counts = texts.map((text) => {
    const found = new Map<string, number>();
    for (const term of (fold(text).match(candidates) ?? []).map(termOf)) {
      if (query.has(term)) found.set(term, (found.get(term) ?? 0) + 1);
    }
    for (const term of found.keys())
      documentFrequency.set(term, (documentFrequency.get(term) ?? 0) + 1);
    return found;
  });
  const meanLength = texts.reduce((sum, text) => sum + text.length, 0) / texts.length;
  return counts.map((found, at) => {
    const damping = K1 * (1 - B + (B * texts[at].length) / meanLength);
    let score = 0;
    for (const [term, count] of found) {
      const frequency = documentFrequency.get(term)!;
      const idf = Math.log(1 + (texts.length - frequency + 0.5) / (frequency + 0.5));
      score += (query.get(term)! * idf * count * (K1 + 1)) / (count + damping);
    }
    return score;
  });
}

/** A stem may end in letters that its word lacks: "policy" becomes "polici". */
function patternOf(term: string): string {
  if (/^\d/.test(term)) return String.raw`${term[0]}(?<![\d.,].)\d*(?:[.,]\d+)*`;
  if (UNSPACED.test(term)) return term;
  const letters = [...term];
  const opening = letters.slice(0, Math.max(1, Math.min(4, letters.length - 1))).join('');
  return `${opening}(?<!${LETTER}${opening})${LETTER}*`;
}
