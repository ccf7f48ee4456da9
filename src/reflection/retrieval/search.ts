import type { Embedder } from '../../engine/model.ts';
import { fold, LETTER, termOf, termsOf } from '../text/terms.ts';
import { UNSPACED } from '../text/words.ts';
import type { Passage } from './passage.ts';

/** The cosine of two embeddings. */
export function similarity(one: Float32Array, other: Float32Array): number {
  return one.reduce((sum, value, index) => sum + value * other[index], 0);
}

// The usual constants of BM25.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;

/** The BM25 score of each text, for terms with their weights. */
function scoreByWords(texts: string[], query: Map<string, number>): number[] {
  if (query.size === 0) return texts.map(() => 0);
  // Only words that could stem to a term are stemmed, so a whole book needs no index.
  const candidates = new RegExp([...query.keys()].map(patternOf).join('|'), 'gu');
  const spread = new Map<string, number>();
  const counts = texts.map((text) => {
    const found = new Map<string, number>();
    for (const term of (fold(text).match(candidates) ?? []).map(termOf)) {
      if (query.has(term)) found.set(term, (found.get(term) ?? 0) + 1);
    }
    for (const term of found.keys()) spread.set(term, (spread.get(term) ?? 0) + 1);
    return found;
  });
  const meanLength = texts.reduce((sum, text) => sum + text.length, 0) / texts.length;
  return counts.map((found, at) => {
    const damping =
      SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * texts[at].length) / meanLength);
    let score = 0;
    for (const [term, count] of found) {
      const holders = spread.get(term)!;
      const rarity = Math.log(1 + (texts.length - holders + 0.5) / (holders + 0.5));
      score += (query.get(term)! * rarity * count * (SATURATION + 1)) / (count + damping);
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

/** A passage of an attached file, with its embedding once it has one. */
export interface Indexed {
  passage: Passage;
  vector?: Float32Array;
}

interface Ranked {
  passage: Passage;
  /** From 0 to 1, against the best match by each measure. */
  score: number;
  sharesWords: boolean;
}

interface Query {
  question: string;
  /** The question before it, which a follow-up leans on. */
  earlier?: string;
}

interface Search {
  embedder?: Embedder | null;
  /** The share of the score that goes by meaning. */
  meaningWeight?: number;
  signal?: AbortSignal;
}

const MEANING_WEIGHT = 0.5;
const EARLIER_WEIGHT = 0.4;
const MAX_QUERY_TERMS = 64;
/** A question waits for no more embeddings than this. */
const MOST_EMBEDDED_NOW = 64;
const LEANS_BACK =
  /^(?:and|what about|how about)\b|\b(?:he|she|it|they|his|her|its|their|them|that|those|there)\b/i;

export function searchText({ heading, text }: Omit<Passage, 'file'>): string {
  return heading ? `${heading}\n${text}` : text;
}

/** Best first. Words find names and numbers, and embeddings find the same thing said otherwise. */
export async function rankPassages(
  index: Indexed[],
  { question, earlier = '' }: Query,
  { embedder, meaningWeight = MEANING_WEIGHT, signal }: Search = {},
): Promise<Ranked[]> {
  const asked = termsOf(question).slice(-MAX_QUERY_TERMS);
  const context = asked.length < 3 || LEANS_BACK.test(question) ? earlier : '';
  const weights = new Map(
    termsOf(context)
      .slice(-MAX_QUERY_TERMS)
      .map((term) => [term, EARLIER_WEIGHT]),
  );
  for (const term of asked) weights.set(term, 1);
  const texts = index.map(({ passage }) => searchText(passage));
  const words = againstBest(scoreByWords(texts, weights));

  let meaning = words;
  if (embedder) {
    const missing = [...index.keys()]
      .filter((at) => !index[at].vector)
      .sort((a, b) => words[b] - words[a])
      .slice(0, MOST_EMBEDDED_NOW);
    const wanted = [`${question} ${context}`.trim(), ...missing.map((at) => texts[at])];
    const [query, ...fresh] = await embedder.embed(wanted, signal);
    const vectors = index.map(({ vector }) => vector);
    missing.forEach((at, place) => (vectors[at] = fresh[place]));
    meaning = againstBest(vectors.map((vector) => (vector ? similarity(query, vector) : 0)));
  }
  return index
    .map(({ passage }, at) => ({
      passage,
      score: meaningWeight * meaning[at] + (1 - meaningWeight) * words[at],
      sharesWords: words[at] > 0,
    }))
    .sort((a, b) => b.score - a.score);
}

function againstBest(scores: number[]): number[] {
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return scores.map((score) => (score > 0 ? score / best : 0));
}
