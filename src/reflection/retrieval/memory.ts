import type { Embedder, Message } from '../../engine/model.ts';
import { valuesIn } from '../text/numbers.ts';
import { fold, termsOf } from '../text/terms.ts';
import { truncate } from '../text/words.ts';
import { similarity } from './rank.ts';

/**
 * Where a memory came from: a note under a thumb down, the user's own entry, a failed check, or an
 * oracle.
 */
export const MEMORY_CAUSES = ['note', 'person', 'check', 'oracle'] as const;

/** A correction that the model reads when its question comes back. */
export interface MemoryEntry {
  question: string;
  text: string;
  cause: (typeof MEMORY_CAUSES)[number];
}

export function isFromUser({ cause }: MemoryEntry): boolean {
  return cause === 'note' || cause === 'person';
}

export interface Recalled extends MemoryEntry {
  /** The id of the stored memory, which may since have been changed or deleted. */
  id: string;
  /** The cosine of the two questions' embeddings; 1 for the same words. */
  similarity: number;
}

/** The memories that were found for one reply. */
export interface Recall {
  recalled: Recalled[];
  /** Why the search could only match a question in the same words. */
  obstacle?: string;
}

export interface MemoryUse extends Recall {
  /** The memories written during this reply. The caller decides whether to store them. */
  learned?: MemoryEntry[];
}

/** A stored memory, with the embedding of its question once it has one. */
export interface Recallable extends MemoryEntry {
  id: string;
  vector?: Float32Array;
}

/** Minimum cosine similarities. */
export interface Thresholds {
  question: number;
  /** Applies to the two words, if the questions differ in only one. */
  word: number;
}

interface Search {
  /** Without an embedder, only a question in the same words is found. */
  embedder?: Embedder | null;
  thresholds?: Thresholds;
  signal?: AbortSignal;
}

/** Fitted by bench/memory.ts. */
export const THRESHOLDS: Thresholds = { question: 0.65, word: 0.65 };

const MAX_RECALLED = 3;
/** A memory that is much less similar than the best one is about another question. */
const MAX_BEHIND_BEST = 0.1;

/** Three memories of this length leave a small model room to answer. */
export const MAX_MEMORY_LENGTH = 1000;

const MAX_QUESTION_LENGTH = 300;

const FOLLOWS_ON = /^(?:and|but|so|what about|how about)\b/i;
const POINTS_BACK = /\b(?:he|she|it|they|his|her|its|their|them|that|those)\b/i;
/** With more words of its own than this, a question can stand alone despite a pronoun. */
const FEW_TERMS = 2;

const CAPITALISED = /(?<=[\p{L}\d,;] )\p{Lu}[\p{L}\p{M}]+/gu;
const WORD = /[\p{L}\p{M}]+/gu;
const OPERATOR = /(?<=[\d)] ?)[-+*/^](?= ?[\d(])/g;
/** "Australia" and "Australian" are one name. */
const MIN_ROOT_LENGTH = 4;

/**
 * The memories about a question. They keep their order, so that a later one overrides an earlier
 * one.
 */
export async function recall(
  memories: Recallable[],
  question: string,
  { embedder, thresholds = THRESHOLDS, signal }: Search = {},
): Promise<Recalled[]> {
  const [asked] = (await embedder?.embed([question], signal)) ?? [];
  const isNearMiss = async (earlier: string): Promise<boolean> => {
    if (differInSpecifics(earlier, question)) return true;
    const swapped = swappedWord(earlier, question);
    if (!swapped) return false;
    const [lost, added] = await embedder!.embed(swapped, signal);
    return similarity(lost, added) < thresholds.word;
  };

  const words = normaliseQuestion(question);
  const found: Recalled[] = [];
  for (const { id, question: earlier, text, cause, vector } of memories) {
    const isSame = normaliseQuestion(earlier) === words;
    const cosine = isSame ? 1 : asked && vector ? similarity(asked, vector) : -1;
    if (isSame || (cosine >= thresholds.question && !(await isNearMiss(earlier)))) {
      found.push({ id, question: earlier, text, cause, similarity: cosine });
    }
  }
  const best = found.reduce((most, each) => Math.max(most, each.similarity), 0);
  return found.filter((each) => each.similarity >= best - MAX_BEHIND_BEST).slice(-MAX_RECALLED);
}

/** Equal for two questions that differ only in case, spacing and the closing mark. */
export function normaliseQuestion(question: string): string {
  return fold(question)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/ ?[.?!]{1,3}$/, '');
}

/** Memories go into the last turn, so that the prefix cache still covers the earlier ones. */
export function withMemories(messages: Message[], memories: MemoryEntry[] = []): Message[] {
  const last = messages.at(-1);
  if (!last || memories.length === 0) return messages;
  const content = [...memories.map(formatMemory), last.content].join('\n\n');
  return [...messages.slice(0, -1), { ...last, content }];
}

/** A note such as "No, on Fridays" means nothing without its question. */
function formatMemory(memory: MemoryEntry): string {
  const { question, text } = memory;
  const note = truncate(text, MAX_MEMORY_LENGTH);
  if (!isFromUser(memory)) return `A lesson from an earlier attempt: ${note}`;
  return `Earlier question: ${truncate(question, MAX_QUESTION_LENGTH)}\nCorrection: ${note}`;
}

/**
 * The question that a conversation now asks. A follow-up such as "Why?" includes the question that
 * it depends on, or a memory about it would come back with every later "Why?".
 */
export function topicOf(messages: Pick<Message, 'role' | 'content'>[]): string {
  const asked = messages.filter(({ role }) => role === 'user').map(({ content }) => content.trim());
  const from = asked.findLastIndex((question, at) => at === 0 || !isFollowUp(question));
  return from < asked.length - 1 ? `${asked[from]}\n${asked.at(-1)}` : (asked.at(-1) ?? '');
}

function isFollowUp(question: string): boolean {
  const { length } = termsOf(question);
  if (length === 0 || FOLLOWS_ON.test(question)) return true;
  return length <= FEW_TERMS && POINTS_BACK.test(question);
}

/**
 * Whether two questions differ in a name, a number, an operator or a question word. Embeddings put
 * "on Monday" and "on Friday" closer together than most true rewordings, so words must tell them
 * apart.
 */
export function differInSpecifics(one: string, other: string): boolean {
  for (const read of [quantitiesIn, operatorsIn, questionWordsIn]) {
    const [first, second] = [read(one).join(), read(other).join()];
    if (first && second && first !== second) return true;
  }
  const [lost, added] = [wordsOnlyIn(one, other), wordsOnlyIn(other, one)];
  // A name that is only added or only dropped has not been swapped for another.
  if (lost.length === 0 || added.length === 0) return false;
  return hasName(one, lost) || hasName(other, added);
}

/**
 * The two words, such as "boiling" and "freezing", if the questions differ only by one word in one
 * place. A word in another place is part of a rewording.
 */
export function swappedWord(one: string, other: string): [string, string] | null {
  const [lost, added] = [wordsOnlyIn(one, other), wordsOnlyIn(other, one)];
  if (lost.length !== 1 || added.length !== 1) return null;
  const isInPlace = neighboursOf(lost[0], one) === neighboursOf(added[0], other);
  return isInPlace ? [lost[0], added[0]] : null;
}

function neighboursOf(word: string, text: string): string {
  const words: string[] = withoutHyphens(text).match(WORD) ?? [];
  const at = words.indexOf(word);
  return [words[at - 1], words[at + 1]].join().toLowerCase();
}

function wordsOnlyIn(text: string, other: string): string[] {
  const known = termsOf(withoutHyphens(other));
  const isKnown = (term: string): boolean => known.some((each) => shareRoot(term, each));
  const words = new Set(withoutHyphens(text).match(WORD));
  return [...words].filter((word) => !termsOf(word).every(isKnown));
}

function shareRoot(one: string, other: string): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  return short === long || (short.length >= MIN_ROOT_LENGTH && long.startsWith(short));
}

function hasName(text: string, words: string[]): boolean {
  return (
    withoutHyphens(text)
      .match(CAPITALISED)
      ?.some((name) => words.includes(name)) ?? false
  );
}

function quantitiesIn(text: string): string[] {
  const numbers = valuesIn(text).map(String);
  // "Which one" counts nothing.
  const counted = /\d/.test(text) ? numbers : numbers.filter((value) => value !== '1');
  return [...new Set(counted)].sort();
}

/** "What" and "which" can ask for anything, so they tell nothing. */
function questionWordsIn(text: string): string[] {
  return /^(?:when|where|who|why)\b/.exec(text.toLowerCase()) ?? [];
}

function operatorsIn(text: string): string[] {
  return text.replaceAll('×', '*').replaceAll('÷', '/').match(OPERATOR) ?? [];
}

/** "Wi-Fi" and "wifi" are one word. */
function withoutHyphens(text: string): string {
  return text.replace(/(?<=\p{L})-(?=\p{L}{1,3}\b)/gu, '');
}
