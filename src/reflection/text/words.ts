import { ABBREVIATION, hasContent, SENTENCE_END } from '../checks/instructions/count.ts';

export interface Span {
  start: number;
  end: number;
}

// These may close a sentence too, but joining two sentences does less harm than cutting one.
const MAYBE_ABBREVIATION =
  /^\W?(?:[A-HJ-Za-hj-z]|Jr|Sr|Inc|Ltd|Co|Corp|Bros|No|Gen|Gov|Sen|Rev|Lt|Col|Capt|Sgt|Ft|Vol|Fig|Ph\.D|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.\W{0,2}$/;
const WORD_CHARACTER = /[\p{L}\p{M}\p{N}]/u;
// These scripts put no space between words.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Code and addresses, which must stay as they are written. */
export const VERBATIM = new RegExp(
  [
    /```[^]*?(?:```|$)|`[^`\n]+`/,
    // A link, and an e-mail address or a handle.
    /(?<![\w.+-])(?:[A-Za-z]{2,12}:\/\/\S*[^\s.,;:!?)]|[\w.+-]{0,64}@\w(?:[\w.-]*\w)?)/,
    // A host or a file, with any path after it.
    /(?<![\w.-])[\w-]{2,63}(?:\.[\w-]{1,63}){0,8}\.[a-z]{2,6}\b(?:\/\S*[^\s.,;:!?)])?/,
    // A path, and a name in snake_case.
    /(?<![^\s("'])(?:~|\.{1,2}|[A-Z]:)?[\\/][\w.-]\S*[^\s.,;:!?)]|\b[A-Za-z\d]{1,64}(?:_[A-Za-z\d]{1,64}){1,8}\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

export function spansOf(pattern: RegExp, text: string): Span[] {
  return [...text.matchAll(pattern)].map(({ index, 0: found }) => ({
    start: index,
    end: index + found.length,
  }));
}

/** The sentences of a text, split only where one surely ends. A line break always ends one. */
export function sentenceSpans(text: string): Span[] {
  const hasCapitals = /\p{Lu}/u.test(text);
  const words = spansOf(/\S+/g, text);
  const sentences: Span[] = [];
  let start: number | null = null;
  for (const [index, span] of words.entries()) {
    start ??= span.start;
    const word = text.slice(span.start, span.end);
    const next = words.at(index + 1);
    const endsLine = !next || text.slice(span.end, next.start).includes('\n');
    const goesOn = hasCapitals && next && /\p{Ll}/u.test(text[next.start]);
    if (!endsLine && (goesOn || !closes(word, span.start === start))) continue;
    if (hasContent(text.slice(start, span.end))) sentences.push({ start, end: span.end });
    start = null;
  }
  return sentences;
}

function closes(word: string, isFirst: boolean): boolean {
  if (!SENTENCE_END.test(word) || ABBREVIATION.test(word)) return false;
  // A number is a list's marker at the start of a sentence, and its last word elsewhere.
  return /^\W{0,2}\d+\.\W{0,2}$/.test(word) ? !isFirst : !MAYBE_ABBREVIATION.test(word);
}

/** Each use of a phrase as whole words, in any case. The phrase is text, never a pattern. */
export function phraseSpans(phrase: string, text: string): Span[] {
  if (phrase.trim() === '') return [];
  const forms = ['NFC', 'NFD'].map((form) =>
    phrase
      .trim()
      .normalize(form)
      .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
      .replace(/['’]/g, "['’]")
      .replace(/\s+/g, '\\s+'),
  );
  // Boundaries are tested apart: with them in it, the pattern of each phrase is slow to compile.
  const pattern = new RegExp(forms.join('|'), 'giu');
  const spans: Span[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const span = { start: match.index, end: pattern.lastIndex };
    if (!isInsideWord(text, span.start) && !isInsideWord(text, span.end)) spans.push(span);
    else pattern.lastIndex = span.start + [...match[0]][0].length;
  }
  return spans;
}

function isInsideWord(text: string, offset: number): boolean {
  const before = [...text.slice(Math.max(0, offset - 2), offset)].at(-1) ?? '';
  const [after = ''] = text.slice(offset, offset + 2);
  return [before, after].every((one) => WORD_CHARACTER.test(one) && !UNSPACED.test(one));
}

export const capitalised = (text: string): string =>
  text.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
