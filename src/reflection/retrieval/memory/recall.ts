import { similarity } from '../similarity.ts';
import type { Embedder } from '../../../engine/model.ts';
import { fold } from '../terms.ts';
import type { Lesson, Recalled } from './lesson.ts';
import { differInSpecifics, swappedWord } from './near-miss.ts';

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
