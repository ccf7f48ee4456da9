import type { Embedder, Message } from '../../engine/model.ts';
import { valuesIn } from '../text/numbers.ts';
import { fold, termsOf } from '../text/terms.ts';
import { truncate } from '../text/words.ts';
import { similarity } from './search.ts';

/** The person's note under a thumb down, their own entry, a failed check, or an experiment's target. */
export const LESSON_CAUSES = ['note', 'person', 'check', 'oracle'] as const;

/** What to bear in mind when a question comes back. */
export interface Lesson {
  question: string;
  text: string;
  cause: (typeof LESSON_CAUSES)[number];
}

export interface Recalled extends Lesson {
  /** Of the stored lesson, which may since have been changed or deleted. */
  id: string;
  /** The cosine of the two questions' embeddings; 1 for the same words. */
  similarity: number;
}

/** What memory gave one reply. */
export interface Recall {
  recalled: Recalled[];
  /** Why only a question in the very same words could be found. */
  obstacle?: string;
}

export interface MemoryUse extends Recall {
  /** Written during this reply. It is for the caller to keep them. */
  learned?: Lesson[];
}

/** Three lessons of this length leave a small model room to answer. */
export const LONGEST_LESSON = 1000;

const LONGEST_QUESTION = 300;

/** Lessons go into the last turn, so that the cache still covers the earlier ones. */
export function withLessons(messages: Message[], lessons: Lesson[] = []): Message[] {
  const last = messages.at(-1);
  if (!last || lessons.length === 0) return messages;
  const content = [...lessons.map(worded), last.content].join('\n\n');
  return [...messages.slice(0, -1), { ...last, content }];
}

/** A note such as "No, on Fridays" means nothing without its question. */
function worded({ question, text, cause }: Lesson): string {
  const lesson = truncate(text, LONGEST_LESSON);
  if (cause === 'check' || cause === 'oracle') return `A lesson from an earlier attempt: ${lesson}`;
  return `Earlier question: ${truncate(question, LONGEST_QUESTION)}\nCorrection: ${lesson}`;
}

const FOLLOWS_ON = /^(?:and|but|so|what about|how about)\b/i;
const POINTS_BACK = /\b(?:he|she|it|they|his|her|its|their|them|that|those)\b/i;
/** With more words of its own than this, a question can stand alone despite a pronoun. */
const FEW_TERMS = 2;

/**
 * What a conversation now asks. A follow-up such as "Why?" takes in the questions that it leans on,
 * or a lesson about it would come back with every later "Why?".
 */
export function topicOf(messages: Pick<Message, 'role' | 'content'>[]): string {
  const asked = messages.filter(({ role }) => role === 'user').map(({ content }) => content.trim());
  const from = asked.findLastIndex((question, at) => at === 0 || !leansBack(question));
  return from < asked.length - 1 ? `${asked[from]}\n${asked.at(-1)}` : (asked.at(-1) ?? '');
}

function leansBack(question: string): boolean {
  const { length } = termsOf(question);
  if (length === 0 || FOLLOWS_ON.test(question)) return true;
  return length <= FEW_TERMS && POINTS_BACK.test(question);
}

// Embeddings put "on Monday" and "on Friday" closer together than most true rewordings, so words
// have to tell those apart.

const CAPITALISED = /(?<=[\p{L}\d,;] )\p{Lu}[\p{L}\p{M}]+/gu;
const WORD = /[\p{L}\p{M}]+/gu;
const OPERATOR = /(?<=[\d)] ?)[-+*/^](?= ?[\d(])/g;
/** "Australia" and "Australian" are one name. */
const SHORTEST_ROOT = 4;

/** Whether the two questions are about different names, numbers or sums, or ask when and where. */
export function differInSpecifics(one: string, other: string): boolean {
  for (const read of [quantitiesIn, operatorsIn, askingWordsIn]) {
    const [first, second] = [read(one).join(), read(other).join()];
    if (first && second && first !== second) return true;
  }
  const [lost, added] = [wordsOnlyIn(one, other), wordsOnlyIn(other, one)];
  // A name that is only added or only dropped has not been swapped for another.
  if (lost.length === 0 || added.length === 0) return false;
  return hasName(one, lost) || hasName(other, added);
}

/**
 * The one word that has taken another's place, if that is all: "boiling" for "freezing". One that
 * stands elsewhere belongs to a rewording, as in "Is the rent due?" and "Must I pay the rent?".
 */
export function swappedWord(one: string, other: string): [string, string] | null {
  const [lost, added] = [wordsOnlyIn(one, other), wordsOnlyIn(other, one)];
  if (lost.length !== 1 || added.length !== 1) return null;
  const isInPlace = neighboursOf(lost[0], one) === neighboursOf(added[0], other);
  return isInPlace ? [lost[0], added[0]] : null;
}

function neighboursOf(word: string, text: string): string {
  const words: string[] = joined(text).match(WORD) ?? [];
  const at = words.indexOf(word);
  return [words[at - 1], words[at + 1]].join().toLowerCase();
}

function wordsOnlyIn(text: string, other: string): string[] {
  const known = termsOf(joined(other));
  const isKnown = (term: string): boolean => known.some((each) => shareRoot(term, each));
  const words = new Set(joined(text).match(WORD));
  return [...words].filter((word) => !termsOf(word).every(isKnown));
}

function shareRoot(one: string, other: string): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  return short === long || (short.length >= SHORTEST_ROOT && long.startsWith(short));
}

function hasName(text: string, words: string[]): boolean {
  return (
    joined(text)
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
function askingWordsIn(text: string): string[] {
  return /^(?:when|where|who|why)\b/.exec(text.toLowerCase()) ?? [];
}

function operatorsIn(text: string): string[] {
  return text.replaceAll('×', '*').replaceAll('÷', '/').match(OPERATOR) ?? [];
}

/** "Wi-Fi" and "wifi" are one word. */
function joined(text: string): string {
  return text.replace(/(?<=\p{L})-(?=\p{L}{1,3}\b)/gu, '');
}

/** A stored lesson, with the embedding of its question once it has one. */
export interface Recallable extends Lesson {
  id: string;
  vector?: Float32Array;
}

/** Least cosines. */
export interface Thresholds {
  question: number;
  /** Between the two words, where the questions differ in one. */
  word: number;
}

/** Fitted by bench/memory.ts. */
export const THRESHOLDS: Thresholds = { question: 0.65, word: 0.65 };

const MOST_RECALLED = 3;
/** A lesson much further off than the best one is about a neighbouring question. */
const MOST_BEHIND_BEST = 0.1;

interface Search {
  /** Without one, only a question in the same words is found. */
  embedder?: Embedder | null;
  thresholds?: Thresholds;
  signal?: AbortSignal;
}

/** The lessons about this question. They keep their order, so that a later one has the last word. */
export async function recall(
  lessons: Recallable[],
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

  const words = wordingOf(question);
  const found: Recalled[] = [];
  for (const { id, question: earlier, text, cause, vector } of lessons) {
    const isSame = wordingOf(earlier) === words;
    const cosine = isSame ? 1 : asked && vector ? similarity(asked, vector) : -1;
    if (isSame || (cosine >= thresholds.question && !(await isNearMiss(earlier)))) {
      found.push({ id, question: earlier, text, cause, similarity: cosine });
    }
  }
  const best = found.reduce((most, each) => Math.max(most, each.similarity), 0);
  return found.filter((each) => each.similarity >= best - MOST_BEHIND_BEST).slice(-MOST_RECALLED);
}

/** Equal for two questions that differ only in case, spacing and the closing mark. */
export function wordingOf(question: string): string {
  return fold(question)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/ ?[.?!]{1,3}$/, '');
}
