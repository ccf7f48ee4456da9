import type { Embedder } from '../src/engine/model.ts';
import { once } from '../src/lab/runs/model-wrappers.ts';
import {
  recall,
  type Recallable,
  type Recalled,
  type Thresholds,
} from '../src/reflection/retrieval/memory.ts';
import { similarity } from '../src/reflection/retrieval/rank.ts';
import type { Case } from './memory-cases.ts';

/** What memory brings up for each kind of question, when it holds the lesson of every case. */
export interface Trial {
  reworded: Recalled[];
  nearMiss: Recalled[];
  /** For the reworded question, with its own lesson taken out. */
  unrelated: Recalled[];
  isFound: boolean;
}

type Search = (lessons: Recallable[], question: string) => Promise<Recalled[]>;

const STEPS = Array.from({ length: 20 }, (_, step) => step / 20);

export function withCache(embedder: Embedder): Embedder {
  const known = new Map<string, Promise<Float32Array[]>>();
  const embedOne = async (text: string): Promise<Float32Array> =>
    (await once(known, text, () => embedder.embed([text])))[0];
  return { embed: (texts) => Promise.all(texts.map(embedOne)) };
}

export function asInChat(embedder: Embedder, thresholds?: Thresholds): Search {
  return (lessons, question) => recall(lessons, question, { embedder, thresholds });
}

/** The control: no look at the words. */
export function byCosineAlone(embedder: Embedder, least: number): Search {
  return async (lessons, question) => {
    const [asked] = await embedder.embed([question]);
    return lessons
      .map((lesson) => ({ ...lesson, similarity: similarity(asked, lesson.vector!) }))
      .filter((lesson) => lesson.similarity >= least);
  };
}

export async function runTrials(
  cases: Case[],
  embedder: Embedder,
  search: Search,
): Promise<Trial[]> {
  const vectors = await embedder.embed(cases.map(({ question }) => question));
  const lessons = cases.map(({ question, note: text }, at): Recallable => ({
    id: String(at),
    question,
    text,
    cause: 'note',
    vector: vectors[at],
  }));
  return Promise.all(
    cases.map(async (each, at) => {
      const reworded = await search(lessons, each.reworded);
      return {
        reworded,
        nearMiss: await search(lessons, each.nearMiss),
        unrelated: await search(lessons.toSpliced(at, 1), each.reworded),
        isFound: reworded.some(({ id }) => id === lessons[at].id),
      };
    }),
  );
}

/** A lesson found counts one, and each question that gets a wrong one counts one against. */
export async function fitThresholds(cases: Case[], embedder: Embedder): Promise<Thresholds> {
  const merits: [Thresholds, number][] = [];
  for (const question of STEPS.filter((step) => step >= 0.3)) {
    for (const word of STEPS) {
      const trials = await runTrials(cases, embedder, asInChat(embedder, { question, word }));
      const merit = trials.reduce(
        (sum, { isFound, nearMiss, unrelated }) =>
          sum + Number(isFound) - Math.sign(nearMiss.length) - Math.sign(unrelated.length),
        0,
      );
      merits.push([{ question, word }, merit]);
    }
  }
  const best = Math.max(...merits.map(([, merit]) => merit));
  const tied = merits.filter(([, merit]) => merit === best);
  // The middle of a plateau is furthest from where it falls off.
  return tied[Math.floor(tied.length / 2)][0];
}
