import type { Embedder, LanguageModel, Message } from '../../engine/model.ts';
import { promptLength, roomForPrompt, type ReplyLimits } from '../context-window.ts';
import { kindOf, OVERVIEW, wantsOverview } from '../gate/kind.ts';
import { isSmallModel } from '../settings.ts';
import { fold, LETTER, termOf, termsOf } from '../text/terms.ts';
import { UNSPACED } from '../text/words.ts';
import { withPassages, type Passage, type Retrieved } from './passage.ts';

/** A passage of an attached file, with its embedding once it has one. */
export interface Indexed {
  passage: Passage;
  vector?: Float32Array;
}

interface Ranked {
  passage: Passage;
  /** From 0 to 1. BM25 and cosine similarity are each divided by their best score. */
  score: number;
  sharesWords: boolean;
}

interface Query {
  question: string;
  /** The previous question, which a follow-up depends on. */
  earlier?: string;
}

export interface Retrieval extends ReplyLimits {
  index: Indexed[];
  /** The conversation, ending with the user's turn. */
  messages: Message[];
  model: LanguageModel;
  embedder?: Embedder | null;
  signal?: AbortSignal;
}

interface RankOptions {
  embedder?: Embedder | null;
  /** The share of the score that comes from embeddings. */
  meaningWeight?: number;
  signal?: AbortSignal;
}

// A small model is slow to read on a CPU, and is led astray by what it does not need.
const MAX_PASSAGES = { small: 3, large: 6 };
const MIN_SHARE_OF_BEST = 0.6;
const MENTIONS_FILES = /\b(?:attach\w+|documents?|files?|sources?|pdf|notes|text|paper|report)\b/i;

const EMBEDDING_WEIGHT = 0.5;
const EARLIER_WEIGHT = 0.4;
const MAX_QUERY_TERMS = 64;
/** A question waits for at most this many passages to be embedded. */
const MAX_EMBEDDED_NOW = 64;
const FOLLOW_UP =
  /^(?:and|what about|how about)\b|\b(?:he|she|it|they|his|her|its|their|them|that|those|there)\b/i;

// The usual constants of BM25.
const K1 = 1.2;
const B = 0.75;

/** The passages to answer from. Undefined with no files, and for talk that is not about them. */
export async function retrieve(retrieval: Retrieval): Promise<Retrieved | undefined> {
  const { index, messages, model, embedder, signal } = retrieval;
  const [question = '', earlier] = messages
    .filter(({ role }) => role === 'user')
    .map(({ content }) => content)
    .reverse();
  if (index.length === 0) return undefined;
  const max = MAX_PASSAGES[isSmallModel(model.info) ? 'small' : 'large'];
  const found = async (passages: Passage[], byMeaning: boolean): Promise<Retrieved> => ({
    passages: await fitToWindow(passages, retrieval),
    searched: index.length,
    byMeaning,
  });

  if (wantsOverview(question) || kindOf(question, '') === 'open') {
    const topic = question.replace(OVERVIEW, '').replace(MENTIONS_FILES, '');
    const [best] = await rankPassages(index, { question: topic });
    const isBroad = !best.sharesWords || termsOf(topic).length === 0;
    if (isBroad && !wantsOverview(question) && !MENTIONS_FILES.test(question)) return undefined;
    if (isBroad) return found(evenSample(index, 2 * max), false);
  }
  const ranked = await rankPassages(index, { question, earlier }, { embedder, signal });
  const close = ranked.filter(({ score }) => score >= ranked[0].score * MIN_SHARE_OF_BEST);
  return found(
    close.slice(0, max).map(({ passage }) => passage),
    Boolean(embedder),
  );
}

function evenSample(index: Indexed[], max: number): Passage[] {
  const count = Math.min(max, index.length);
  return Array.from(
    { length: count },
    (_, at) => index[Math.floor((at * index.length) / count)].passage,
  );
}

/**
 * Drops passages until the prompt fits. The first always stays, because an overflow is better than
 * an answer without it.
 */
async function fitToWindow(
  passages: Passage[],
  { messages, model, ...limits }: Retrieval,
): Promise<Passage[]> {
  const room = roomForPrompt(model, limits);
  // Earlier turns give way to passages.
  const essential = messages.filter(
    ({ role }, at) => role === 'system' || at === messages.length - 1,
  );
  for (let count = passages.length; count > 1; count--) {
    const some = passages.slice(0, count);
    if ((await promptLength(model, withPassages(essential, some))) <= room) return some;
  }
  return passages.slice(0, 1);
}

/** Hybrid search, best first. BM25 finds names and numbers, and embeddings find paraphrases. */
export async function rankPassages(
  index: Indexed[],
  { question, earlier = '' }: Query,
  { embedder, meaningWeight = EMBEDDING_WEIGHT, signal }: RankOptions = {},
): Promise<Ranked[]> {
  const asked = termsOf(question).slice(-MAX_QUERY_TERMS);
  const context = asked.length < 3 || FOLLOW_UP.test(question) ? earlier : '';
  const weights = new Map(
    termsOf(context)
      .slice(-MAX_QUERY_TERMS)
      .map((term) => [term, EARLIER_WEIGHT]),
  );
  for (const term of asked) weights.set(term, 1);
  const texts = index.map(({ passage }) => searchText(passage));
  const words = normalise(bm25(texts, weights));

  let meaning = words;
  if (embedder) {
    const missing = [...index.keys()]
      .filter((at) => !index[at].vector)
      .sort((a, b) => words[b] - words[a])
      .slice(0, MAX_EMBEDDED_NOW);
    const wanted = [`${question} ${context}`.trim(), ...missing.map((at) => texts[at])];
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

export function searchText({ heading, text }: Omit<Passage, 'file'>): string {
  return heading ? `${heading}\n${text}` : text;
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
