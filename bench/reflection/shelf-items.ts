// Questions of XQuAD, each with a shelf: an archive of its 48 articles, and a real one to distract.
import { openAsBlob } from 'node:fs';
import type { Embedder } from '../../src/engine/model.ts';
import { openShelf } from '../../src/reflection/retrieval/lookup.ts';
import type { Shelf } from '../../src/reflection/retrieval/shelf.ts';
import { makeZim, type Page } from '../../src/reflection/retrieval/zim/testing/make-zim.ts';
import { loadHalf, readArticles } from '../sources-items.ts';
import { dataPath, scoredBy, type Part, type Question } from './suites.ts';

export interface ShelfQuestion extends Question {
  /** For the others, the paragraph with the answer is left out of the archive. */
  isAnswered: boolean;
  /** The same shelf with so many more titles that its articles are found by title alone. */
  large: Shelf;
  /** The title of the article with the answer. */
  article: string;
}

/** Model-labelled, from the questions alone: the places of those that make sense without their paragraph. */
const STANDING_ALONE = {
  fit: `5 7 9 10 11 13 15 16 17 20 21 23 26 31 32 33 36 37 39 43 44 45 47 53 54 56 59 61 62 72 76 80 81 82
    85 88 89 90 91 93 95 97 101 102 103 105 106`,
  test: `1 2 4 7 9 14 15 16 17 19 22 23 24 25 29 30 31 32 33 34 39 42 44 45 48 54 55 56 58 59 63 66 74 75 76
    78 79 81 84 91 94 95 97 98 99 102 107 111 113 118 120 124 126 130 131 135 141 144 146 148 149 155 156
    157 159 176 183 184 185 186 190 194 198 199 204 208 214 219 222 223 228`,
};
const UNANSWERED_EVERY = 3;
const STUBS = Array.from({ length: 2000 }, (_, at) => ({ title: `Stub ${at}`, html: '' }));
const MAX_TOKENS = 256;

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** The two parts ask about different articles. The archive has no redirects, which Wikipedia's have. */
export async function shelfQuestions(part: Part, embedder: Embedder): Promise<ShelfQuestion[]> {
  const path = dataPath('xquad/xquad.en.json');
  const articles = await readArticles(path);
  const { questions } = await loadHalf(path, part === 'fit' ? 'fit' : 'report');
  const real = await openAsBlob(dataPath('zim/wikipedia_en_ray_charles_2015-06.zim'));
  const chosen = STANDING_ALONE[part].split(/\s+/).map((at) => questions[Number(at)]);
  const scored = scoredBy(
    'aliases',
    chosen.map(({ question, answers }) => ({ input: question, target: answers })),
  );

  return Promise.all(
    chosen.map(async ({ question, file, page }, at) => {
      const isAnswered = (at + 1) % UNANSWERED_EVERY !== 0;
      const texts = articles.map(({ title, paragraphs }) => ({
        name: title.replaceAll('_', ' '),
        text: paragraphs
          .filter((_, place) => isAnswered || `${title}.txt` !== file || place + 1 !== page)
          .map(({ context }) => context)
          .join('\n\n'),
      }));
      const pages = texts.map(({ name, text }) => ({
        title: name,
        html: `<p>${escaped(text).replaceAll('\n\n', '<p>')}`,
      }));
      const shelfOf = (own: Page[]): Promise<Shelf> =>
        openShelf(
          [
            { name: 'xquad.zim', archive: new Blob([new Uint8Array(makeZim(own))]) },
            { name: 'wikipedia.zim', archive: real },
          ],
          { embedder },
        );
      return {
        ...scored[at],
        // The question is asked as it was typed, with no word on how long to answer.
        messages: [{ role: 'user' as const, content: question.trim() }],
        maxTokens: MAX_TOKENS,
        shelf: await shelfOf(pages),
        large: await shelfOf([...pages, ...STUBS]),
        article: file.replace('.txt', '').replaceAll('_', ' '),
        isAnswered,
      };
    }),
  );
}
