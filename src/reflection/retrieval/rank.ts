import { similarity } from './similarity.ts';
import type { Embedder } from '../../engine/model.ts';
import type { Passage } from './passage.ts';
import { termsOf } from './terms.ts';
import { scoreByWords } from './word-search.ts';

/** A passage of an attached file, with its embedding once it has one. */
export interface Indexed {
  passage: Passage;
  vector?: Float32Array;
}

export interface Ranked {
  passage: Passage;
  /** From 0 to 1, against the best match by each measure. */
  score: number;
  sharesWords: boolean;
}

export interface Query {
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
const MOST_TERMS = 64;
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
  const asked = termsOf(question).slice(-MOST_TERMS);
  const context = asked.length < 3 || LEANS_BACK.test(question) ? earlier : '';
  const weights = new Map(
    termsOf(context)
      .slice(-MOST_TERMS)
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
