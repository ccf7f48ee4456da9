import { readFile } from 'node:fs/promises';
import { createRandom } from '../src/engine/random.ts';
import type { Embedder } from '../src/engine/model.ts';
import { searchText, type Indexed } from '../src/reflection/retrieval/rank.ts';
import { splitIntoPassages } from '../src/reflection/retrieval/documents/document.ts';

interface Article {
  title: string;
  paragraphs: {
    context: string;
    qas: { id: string; question: string; answers: { text: string }[] }[];
  }[];
}

export interface Question {
  id: string;
  question: string;
  answers: string[];
  /** Where the answer is: each paragraph counts as a page of its article. */
  file: string;
  page: number;
  /** For the others, that paragraph is taken out of the files. */
  answerable: boolean;
}

export const HALVES = ['fit', 'report'] as const;
const UNANSWERABLE_EVERY = 3;

export async function readArticles(path: string): Promise<Article[]> {
  return (JSON.parse(await readFile(path, 'utf8')) as { data: Article[] }).data;
}

/** Every other article of a file in SQuAD's layout, as attached files, and its questions shuffled. */
export async function loadHalf(
  path: string,
  half: (typeof HALVES)[number],
  embedder?: Embedder,
): Promise<{ index: Indexed[]; questions: Question[] }> {
  const paragraphs = (await readArticles(path))
    .filter((_, at) => HALVES[at % 2] === half)
    .flatMap(({ title, paragraphs }) =>
      paragraphs.map((paragraph, at) => ({ ...paragraph, file: `${title}.txt`, page: at + 1 })),
    );
  const passages = paragraphs.flatMap(({ context, file, page }) =>
    splitIntoPassages([{ text: context, page }]).map((block) => ({ ...block, file })),
  );
  const vectors = (await embedder?.embed(passages.map(searchText))) ?? [];
  const all = paragraphs.flatMap(({ qas, file, page }) =>
    qas.map(({ id, question, answers }) => {
      return { id, question, answers: answers.map(({ text }) => text), file, page };
    }),
  );
  return {
    index: passages.map((passage, at) => ({ passage, vector: vectors[at] })),
    questions: createRandom(0)
      .shuffled(all)
      .map((one, at) => ({ ...one, answerable: (at + 1) % UNANSWERABLE_EVERY !== 0 })),
  };
}

export function isFrom({ file, page }: Question, passage: Indexed['passage']): boolean {
  return passage.file === file && passage.page === page;
}

export function holdsAnswer(question: Question, passage: Indexed['passage']): boolean {
  return isFrom(question, passage) && question.answers.some((one) => passage.text.includes(one));
}
