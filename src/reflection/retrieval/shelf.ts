// The reference shelf: documents and archives that any reply may look a claim up in.
import { messageOf } from '../../engine/fault.ts';
import type { Embedder } from '../../engine/model.ts';
import { bareWords, listOf, plural } from '../text/words.ts';
import type { Passage, Retrieved } from './passage.ts';
import {
  bestOf,
  contextOf,
  isCovered,
  rankPassages,
  type Indexed,
  type Query,
  type Ranked,
} from './rank.ts';
import type { Archive } from './zim/archive.ts';

export interface ShelfQuery extends Query {
  /** Text by the model or from an article, whose names lead to more articles. */
  written: string;
  max: number;
}

export interface Found extends Retrieved {
  /** Why a part of the shelf could not be searched. */
  obstacle?: string;
}

export interface Shelf {
  search(query: ShelfQuery, signal?: AbortSignal): Promise<Found>;
  /** Whether one of the user's own documents is plainly about a question. */
  covers(question: string): Promise<boolean>;
}

export interface ShelfContents {
  documents: Indexed[];
  archives: Archive[];
}

export const NOTHING: Found = { passages: [], searched: 0, byMeaning: false };

/** Articles are embedded while the user waits, so only those that match best by words are. */
const MAX_EMBEDDED = 24;
const SUBJECT_BONUS = 1.25;

/** `getEmbedder` resolves with null where the search must go by words alone. */
export function shelfOf(
  { documents, archives }: ShelfContents,
  getEmbedder: () => Promise<Embedder | null>,
): Shelf {
  return {
    async search(query, signal) {
      const leads = { typed: `${contextOf(query)}\n${query.question}`, written: query.written };
      const results = await Promise.allSettled(
        archives.map(async (archive) => {
          const { passagesIn, wholeTextOf } = await import('./zim/archive.ts');
          return (await wholeTextOf(archive)) ?? passagesIn(archive, leads);
        }),
      );
      const articles = results.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
      const faults = results.flatMap((each) => (each.status === 'rejected' ? [each.reason] : []));
      const index = [...documents, ...articles.map((passage) => ({ passage }))];
      const embedder = index.length > 0 ? await getEmbedder() : null;
      const ranked = await rankPassages(index, query, {
        embedder,
        maxEmbedded: MAX_EMBEDDED,
        signal,
      });
      return {
        passages: bestOf(withSubjectFirst(ranked, leads.typed), query.max),
        searched: index.length,
        byMeaning: embedder !== null,
        ...(faults.length > 0 && { obstacle: faults.map(messageOf).join(' ') }),
      };
    },

    covers: (question) => isCovered(documents, question),
  };
}

/** Favours the article with the longest title that the question has, over those that mention it. */
function withSubjectFirst(ranked: Ranked[], typed: string): Ranked[] {
  const asked = ` ${bareWords(typed)} `;
  const titles = new Set(ranked.flatMap(({ passage }) => (passage.work ? passage.file : [])));
  const [subject] = [...titles]
    .filter((title) => asked.includes(` ${bareWords(title)} `))
    .sort((a, b) => b.length - a.length);
  return ranked
    .map((each) =>
      each.passage.file === subject ? { ...each, score: each.score * SUBJECT_BONUS } : each,
    )
    .sort((a, b) => b.score - a.score);
}

export function namesOf(passages: Passage[]): string {
  return listOf([...new Set(passages.map(({ file }) => `“${file}”`))]);
}

export function describeFound({ passages, obstacle }: Found): string {
  const found =
    passages.length > 0
      ? `${plural(passages.length, 'passage')} from ${namesOf(passages)}.`
      : 'Nothing was found.';
  return obstacle ? `${found} ${obstacle}` : found;
}
