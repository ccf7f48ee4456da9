import type { Message } from '../../engine/model.ts';
import { BULLET, ITEM_NUMBER } from '../text/markup.ts';
import { sentencesIn } from '../text/sentences.ts';
import type { Span, TextSpan } from '../text/words.ts';

/** A few sentences of a file, and where they stand in it. */
export interface Passage {
  /** The name of the file, or the title of an archive's article. */
  file: string;
  text: string;
  /** In a PDF: the page, counted from 1, and the number printed on it if that differs. */
  page?: number;
  pageLabel?: string;
  /** In a text file: the line on which the passage's paragraph begins. */
  line?: number;
  /** In a Word file or a web page: the paragraph, counted from 1. */
  paragraph?: number;
  /** In a spreadsheet: the row. The sheet's name is the heading. */
  row?: number;
  heading?: string;
  /** For an article: its archive's title and date, and the licence that either states. */
  work?: string;
  licence?: string;
}

/** A sentence of an answer, and the words of a passage that support it. */
export interface Citation extends Span {
  /** An index into the passages that the model was given. */
  passage: number;
  quote: Span;
}

/** The passages that were found for one reply. */
export interface Retrieved {
  passages: Passage[];
  /** How many passages the files hold. */
  searched: number;
  /** False if the search used no embeddings. */
  byMeaning: boolean;
  /** For a summary of files that are too long to read at once: all their passages. */
  whole?: Passage[];
}

export interface Sources extends Omit<Retrieved, 'whole'> {
  /**
   * How many of the passages the draft was written from. The rest were found later, to check it.
   * Absent where that is all of them.
   */
  given?: number;
  /** The number of parts in which the files were read for a summary. */
  parts?: number;
  /** `citations` and `unfounded` are set when the reply ends. */
  citations?: (Citation & { stageId: string })[];
  /** Set if the model stayed in doubt and no passage supports its answer. */
  unfounded?: boolean;
}

export const UNFOUNDED =
  'No support for this answer was found in your sources, and the model was in doubt. Treat it as a guess.';

/** "page 3", "page iv (4 in the file)", "paragraph 5", "row 40" or "line 12". */
export function placeOf({ page, pageLabel, line, paragraph, row }: Omit<Passage, 'file'>): string {
  if (paragraph) return `paragraph ${paragraph}`;
  if (row) return `row ${row}`;
  if (page === undefined) return `line ${line ?? 1}`;
  return pageLabel ? `page ${pageLabel} (${page} in the file)` : `page ${page}`;
}

/** "Warsaw (Wikipedia, 2026-03-01; CC BY-SA 4.0)", or the name of a file. */
export function creditOf({ file, work, licence }: Passage): string {
  return work ? `${file} (${[work, licence].filter(Boolean).join('; ')})` : file;
}

const INSTRUCTION = 'Answer from the text above. If it does not give the answer, say so.';

/**
 * The passages go into the last turn, so that the prefix cache still covers the earlier ones. They
 * are not numbered, because code finds the citations.
 */
export function withPassages(
  messages: Message[],
  passages: Passage[] = [],
  instruction = INSTRUCTION,
): Message[] {
  const last = messages.at(-1);
  if (!last || passages.length === 0) return messages;
  const content = [quoted(passages), instruction, last.content].join('\n\n');
  return [...messages.slice(0, -1), { ...last, content }];
}

export function quoted(passages: Passage[]): string {
  const parts = passages.map(({ file, heading, text }, at) => {
    const before = passages[at - 1] as Passage | undefined;
    if (before?.file === file && before.heading === heading) return text;
    return `From ${heading ? `${file}, ${heading}` : file}:\n${text}`;
  });
  return parts.join('\n\n');
}

/** A line break where an editor wrapped a line of prose. Table rows and list items are not prose. */
const SOFT_WRAP = /\n(?<=[^\n\t|]{54}[^\n\t|\d%]\n)(?![ \t]{0,20}(?:[-*+•>|#\n]|\d{1,3}[.)] ))/g;
const MARKERS = new RegExp(`^(?:(?:${BULLET}|${ITEM_NUMBER}|>) +){0,4}`);

/** The sentences of a passage or an answer, without list markers. Those of a text file are unwrapped. */
export function citableSentences({ text, line }: Pick<Passage, 'text' | 'line'>): TextSpan[] {
  return sentencesIn(line ? text.replace(SOFT_WRAP, ' ') : text, { cautious: true }).map(
    ({ text: sentence, end }) => {
      const bare = sentence.replace(MARKERS, '');
      return { text: bare, start: end - bare.length, end };
    },
  );
}
