import type { Embedder, LanguageModel, Message } from '../../engine/model.ts';
import { promptLength, roomForPrompt, type ReplyLimits } from '../context-window.ts';
import { kindOf, OVERVIEW, wantsOverview } from '../gate/kind.ts';
import { isSmallModel } from '../settings.ts';
import { endsWithStop } from '../text/sentences.ts';
import { fold, LETTER, termOf, termsOf } from '../text/terms.ts';
import { UNSPACED } from '../text/words.ts';
import type { Block } from './documents/document.ts';
import { quoted, withPassages, type Passage, type Retrieved } from './passage.ts';
import { subjectOf } from './support.ts';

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

export interface Query {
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
  /** The question waits for at most this many passages to be embedded. */
  maxEmbedded?: number;
  signal?: AbortSignal;
}

// A small model is slow to read on a CPU, and is led astray by what it does not need.
const MAX_PASSAGES = { small: 3, large: 6 };
const MIN_SHARE_OF_BEST = 0.6;
const MENTIONS_FILES = /\b(?:attach\w+|documents?|files?|sources?|pdf|notes|text|paper|report)\b/i;

const PART_TOKENS = { small: 1000, large: 2000 };
const MAX_CHARACTERS_IN_A_TOKEN = 8;
const MAX_TITLE_LENGTH = 80;
/** Words that name the whole file or the form of its summary, and no topic in it. */
const OF_A_SUMMARY = `attached attachment pdf paper report article book novel story essay thesis manual
  guide letter email thread contract agreement lease policy transcript minutes meeting thing everything
  whole entire full short brief briefly quick simple simply plain terms bullet points list give write
  make need want like read long english german spanish french`;
const A_LENGTH = /\b\w+[ -](?:words?|sentences?|paragraphs?|lines?|bullets?)\b/gi;

const EMBEDDING_WEIGHT = 0.5;
const EARLIER_WEIGHT = 0.4;
const MAX_QUERY_TERMS = 64;
const MAX_EMBEDDED_NOW = 64;
const FOLLOW_UP =
  /^(?:and|what about|how about)\b|\b(?:he|she|it|they|his|her|its|their|them|that|those|there)\b/i;

// The usual constants of BM25.
const K1 = 1.2;
const B = 0.75;

/** The passages to answer from. Undefined with no files, and for talk that is not about them. */
export async function retrieve(retrieval: Retrieval): Promise<Retrieved | undefined> {
  const { index, messages, model, embedder, signal } = retrieval;
  const { question, earlier } = queryOf(messages);
  if (index.length === 0) return undefined;
  const max = MAX_PASSAGES[isSmallModel(model.info) ? 'small' : 'large'];
  const found = async (passages: Passage[], byMeaning: boolean): Promise<Retrieved> => ({
    passages: await fitToWindow(passages, retrieval),
    searched: index.length,
    byMeaning,
  });

  const whole = await passagesToSummarise(index, question);
  if (whole) {
    const fits = await fitsOnePart(whole, retrieval);
    return {
      searched: index.length,
      byMeaning: false,
      passages: fits ? whole : [],
      ...(!fits && { whole }),
    };
  }
  if (!wantsOverview(question) && kindOf(question, '') === 'open') {
    const [best] = await rankPassages(index, { question: question.replace(MENTIONS_FILES, '') });
    if (!best.sharesWords && !MENTIONS_FILES.test(question)) return undefined;
    if (!best.sharesWords) return found(evenSample(index, 2 * max), false);
  }
  const ranked = await rankPassages(index, { question, earlier }, { embedder, signal });
  return found(bestOf(ranked, max), Boolean(embedder));
}

/** All the passages of the files to summarise, or null if the request is about one topic in them. */
async function passagesToSummarise(index: Indexed[], question: string): Promise<Passage[] | null> {
  if (!wantsOverview(question)) return null;
  const all = index.map(({ passage }) => passage);
  const files = [...new Set(all.map(({ file }) => file))];
  const titles = files.map((name) => all.find(({ file }) => file === name)!.text.split('\n')[0]);
  const ofWhole = termsOf([OF_A_SUMMARY, ...files, ...titles.filter(isTitle)].join(' '));
  const asked = question.replace(new RegExp(OVERVIEW, 'gi'), '').replace(A_LENGTH, '');
  const topic = asked
    .split(/\s+/)
    .filter((word) => termsOf(word).some((term) => !ofWhole.includes(term)));
  const [best] = await rankPassages(index, { question: topic.join(' ') });
  if (best.sharesWords) return null;

  const terms = termsOf(asked);
  const hits = files.map((file) => termsOf(file).filter((term) => terms.includes(term)).length);
  const named = files.filter((_, at) => hits[at] === Math.max(...hits));
  return all.filter(({ file }) => named.includes(file));
}

function isTitle(line: string): boolean {
  return line.length <= MAX_TITLE_LENGTH && !endsWithStop(line);
}

/** The most tokens that a model reads at once for a summary. Past that it skips the middle. */
export function partTokensFor(model: LanguageModel, limits: ReplyLimits): number {
  return Math.min(
    PART_TOKENS[isSmallModel(model.info) ? 'small' : 'large'],
    roomForPrompt(model, limits),
  );
}

export async function fitsOnePart(
  passages: Passage[],
  { messages, model, ...limits }: Omit<Retrieval, 'index'>,
): Promise<boolean> {
  const room = partTokensFor(model, limits);
  // This spares tokenising a book.
  if (quoted(passages).length > MAX_CHARACTERS_IN_A_TOKEN * room) return false;
  return (await promptLength(model, withPassages(essentialIn(messages), passages))) <= room;
}

/** Earlier turns give way to passages. */
export function essentialIn(messages: Message[]): Message[] {
  return messages.filter(({ role }, at) => role === 'system' || at === messages.length - 1);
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
  const essential = essentialIn(messages);
  for (let count = passages.length; count > 1; count--) {
    const some = passages.slice(0, count);
    if ((await promptLength(model, withPassages(essential, some))) <= room) return some;
  }
  return passages.slice(0, 1);
}

/** Hybrid search, best first. BM25 finds names and numbers, and embeddings find paraphrases. */
export async function rankPassages(
  index: Indexed[],
  { question, earlier }: Query,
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
      .slice(0, maxEmbedded);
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
