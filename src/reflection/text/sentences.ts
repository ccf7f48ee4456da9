import type { Passage, Span } from '../retrieval/passage.ts';

export interface Sentence extends Span {
  text: string;
}

const BREAK = /[.!?]{1,4}["”’')\]*_]{0,4}(?= +[^\p{Ll} ])|[。！？]+|\n/gu;
const ABBREVIATED =
  /(?:^|[\s(.])(?:\p{Lu}|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|No|Fig|Sec|Art|vs?|ca?|pp?|approx|e\.g|i\.e)\.$|^\s*\d{1,3}\.$/u;
const MARKER = /^\s*(?:(?:[-*+•>]|\d{1,3}[.)]) +){0,4}/;
const LONGEST_ABBREVIATION = 12;

/** The end of a line of prose that only ran out of room. Rows of a table, and lists, are not prose. */
const SOFT_WRAP = /\n(?<=[^\n\t|]{54}[^\n\t|\d%]\n)(?![ \t]{0,20}(?:[-*+•>|#\n]|\d{1,3}[.)] ))/g;

/** The sentences of a passage. A text file's keeps the line breaks that an editor put into them. */
export function sentencesInSource({ text, line }: Pick<Passage, 'text' | 'line'>): Sentence[] {
  return sentencesIn(line ? text.replace(SOFT_WRAP, ' ') : text);
}

/** The sentences and lines of a text, without their list markers. */
export function sentencesIn(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  let from = 0;
  const close = (to: number): void => {
    const raw = text.slice(from, to);
    const start = from + MARKER.exec(raw)![0].length;
    const words = text.slice(start, to).trimEnd();
    if (words) sentences.push({ text: words, start, end: start + words.length });
    from = to;
  };
  for (const { 0: mark, index } of text.matchAll(BREAK)) {
    const end = index + mark.length;
    const tail = text.slice(Math.max(from, end - LONGEST_ABBREVIATION), end);
    if (mark !== '.' || !ABBREVIATED.test(tail)) close(end);
  }
  close(text.length);
  return sentences;
}
