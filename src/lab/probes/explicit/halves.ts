import { deriveSeed } from '../../../engine/random.ts';

export const HALVES = ['fit', 'test'] as const;
export type Half = (typeof HALVES)[number];

// Another seed would move rows that the cues were written from into the test half.
const SEED = 0;

/** Half of each data set's questions, by their hash. It sees no continuation and no label. */
export function halfOf<T extends { dataset: string; question: string }>(
  rows: readonly T[],
  half: Half,
): T[] {
  const fitting = new Set<string>();
  for (const name of new Set(rows.map(({ dataset }) => dataset))) {
    const own = rows.filter(({ dataset }) => dataset === name);
    const questions = [...new Set(own.map(({ question }) => question))]
      .map((question) => ({ question, hash: deriveSeed(SEED, question) }))
      .sort((a, b) => a.hash - b.hash);
    for (const { question } of questions.slice(0, questions.length / 2)) fitting.add(question);
  }
  return rows.filter(({ question }) => fitting.has(question) === (half === 'fit'));
}
