// The one sentence splitter. Intl.Segmenter will not do: it breaks after "Dr.", never breaks before
// a lower-case letter, and differs between engines, while a run must repeat anywhere.

import type { TextSpan } from './words.ts';

interface SplitOptions {
  /** Splits only where a sentence surely ends, for callers that a wrong split harms more. */
  cautious?: boolean;
  /** The text starts in the middle of a line, so a number at its start is no list marker. */
  midLine?: boolean;
}

const CLOSING_MARKS = String.raw`["'”’»)\]*_]{0,4}`;
const BOUNDARY = new RegExp(
  String.raw`([.!?…]${CLOSING_MARKS}(?=\s))|[。！？]+${CLOSING_MARKS}|\n|$`,
  'g',
);
const FINAL_STOP = new RegExp(`[.!?…。！？]${CLOSING_MARKS}$`);
const SAYS_SOMETHING = /[\p{L}\p{N}∀-⋿]/u;
const MARKER_ALONE = /^[\s#*>-]*\d{1,3}\.\**$/;
const ABBREVIATION = /^\W?(?:mrs?|ms|dr|prof|st|mt|vs|approx|(?:\p{L}\.){1,4}\p{L})\.$/iu;
/** These may be the last word of a sentence as well. */
const MAYBE_ABBREVIATION =
  /^\W?(?:(?!I)\p{Lu}|[a-hj-z]|ca|pp|Jr|Sr|Inc|Ltd|Co|Corp|Bros|No|Gen|Gov|Sen|Rev|Lt|Col|Capt|Sgt|Ft|Vol|Fig|Sec|Art|Ph\.D|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.\W{0,2}$/u;
const INITIAL = /^[A-HJ-Z]\.$/;
/** How many characters on each side of a full stop decide whether it ends a sentence. */
const CONTEXT_LENGTH = 40;

/** The sentences of a text, trimmed. A line break always ends one, and a list item keeps its marker. */
export function sentencesIn(text: string, options: SplitOptions = {}): TextSpan[] {
  const { cautious = false, midLine = false } = options;
  const hasCapitals = cautious && /\p{Lu}/u.test(text);
  const sentences: TextSpan[] = [];
  let from = 0;

  const goesOnAfter = (end: number): boolean => {
    const before = text.slice(Math.max(from, end - CONTEXT_LENGTH), end);
    const opensLine = from === 0 ? !midLine : text[from - 1] === '\n';
    if ((opensLine || cautious) && MARKER_ALONE.test(before)) return true;
    const [word, previous = ''] = before.split(/[\s—]+/).reverse();
    const next = /^\s*(\S*)/.exec(text.slice(end, end + CONTEXT_LENGTH))![1];
    if (ABBREVIATION.test(word)) return true;
    if (cautious) return MAYBE_ABBREVIATION.test(word) || (hasCapitals && /^\p{Ll}/u.test(next));
    // The "F." of "John F. Kennedy" is an initial, but the "C." of "vitamin C." is not.
    return INITIAL.test(word) && (!/^\p{Ll}/u.test(previous) || INITIAL.test(next));
  };

  for (const { 0: boundary, 1: stop, index } of text.matchAll(BOUNDARY)) {
    const end = index + boundary.length;
    if (stop && goesOnAfter(end)) continue;
    const rest = text.slice(from, end).trimStart();
    const [start, sentence] = [end - rest.length, rest.trimEnd()];
    if (SAYS_SOMETHING.test(sentence)) {
      sentences.push({ text: sentence, start, end: start + sentence.length });
    }
    from = end;
  }
  return sentences;
}

/** The same sentences without their offsets. */
export function splitSentences(text: string, options?: SplitOptions): string[] {
  return sentencesIn(text, options).map((sentence) => sentence.text);
}

/** Whether a sentence has its closing punctuation, which a heading or a line of verse may lack. */
export function endsWithStop(sentence: string): boolean {
  return FINAL_STOP.test(sentence);
}
