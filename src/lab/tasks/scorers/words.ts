// Reads a reply as words, for the scorers that look for a name or a label in it.
import {
  afterRetraction,
  announcementsIn,
  lastBoxIn,
  replyProper,
} from '../../../reflection/text/answer.ts';
import {
  mentionsIn,
  NUMBER_IN_WORDS,
  ungrouped,
  valueOfWords,
  withScalesSpelt,
} from '../../../reflection/text/numbers.ts';
import { gcd } from '../maths.ts';

export interface Word {
  /** In lower case, without accents, and with each number as its value. */
  text: string;
  capital: boolean;
  /** The spaces and marks between this word and the next. */
  after: string;
  /** Words of one clause share this number, and likewise for `sentence`. */
  clause: number;
  sentence: number;
}

/** A span of words, from `start` up to but not including `end`. */
export interface Span {
  start: number;
  end: number;
}

// Marks that change the meaning count as words: "x < 2", "2x + 3", "x - 1", "O+".
const OPERATOR =
  /<>|[≤≥×÷^√]|[<>](?= ?-?\d)|(?<=[\p{L}\d)] ?)[<>+](?= ?[\p{L}\d(])|(?<=(?<![\p{L}'])[a-z] ?)[-/](?= ?\d)|(?<=\b[A-Z]{1,2})[-+](?![\p{L}\d])/u;
const OPERATOR_SPELLINGS: [RegExp, string][] = [
  [/<=|\\leq?\b/g, '≤'],
  [/>=|\\geq?\b/g, '≥'],
  [/!=|≠|\\neq?\b/g, '<>'],
  [/\\times\b|(?<=[a-z\d)]) \* (?=[a-z\d(])|(?<=\d)\*(?=\d)/g, '×'],
  [/\\div\b|(?<=\d) \/ (?=\d)/g, '÷'],
  [/(?<=\d)(?=[¼-¾⅐-⅞]|\\[dt]?frac)/g, ' '],
  [/\\[dt]?frac\{(\d+)\}\{(\d+)\}/g, '$1/$2'],
  [/ ?\\pi\b/g, 'π'],
  [/\\sqrt/g, '√'],
];
// Only units are split from their number: "5x" and "3D" hold no 5 or 3.
const JOINED_UNIT =
  /(?<=\d)(?=(?:[kcmn]?m|[km]?g|m?l|[kmg]?hz|[kmgt]b|kw|mph|ft|lbs?|oz|min|[ap]m)\b)/gi;
const TERM =
  /(?:(?<![^\s(<>≤≥=])-)?\d+(?:,\d{3}(?!\d))*(?:[./:]\d+)*[\p{L}\p{N}]*|\p{Ideo}|\p{L}(?:(?!\p{Ideo})[\p{L}\p{M}\p{N}]|'(?=\p{L}))*(?:\+\+|#)?/u;
const WORD = new RegExp(`${TERM.source}|${OPERATOR.source}`, 'gu');
// The "one" of "one of them" or "the one that" is no number.
const SPELT_NUMBER = new RegExp(
  `\\b(?!one of\\b|(?<=\\b(?:the|this|that|which|no) )one\\b)${NUMBER_IN_WORDS}`,
  'gi',
);
// One value in several words: "2 1/2", "1.5 million".
const COMPOUND = /(?<![\d.,/])\b\d+(?: \d\/\d\d?|(?:\.\d+)? (?:thousand|[mb]illion))\b/g;
const DOTTED_INITIALS = /\b(?:\p{Lu}\.){2,6}/gu;
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', ø: 'o', ł: 'l', æ: 'ae', œ: 'oe', ı: 'i' };
// Not `sentencesIn`: this classifies the gap between two words, of a target as well as of a reply.
const SENTENCE_BREAK = /\n|[.!?]\S{0,4}\s/;
const CLAUSE_BREAK = /[,;:()—–]|\s-\s/;

function plain(text: string): string {
  const spelt = withScalesSpelt(ungrouped(text));
  return OPERATOR_SPELLINGS.reduce((result, [form, mark]) => result.replace(form, mark), spelt)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[‘’]/g, "'")
    .replaceAll('−', '-')
    .replaceAll('⁄', '/')
    .replaceAll('&', ' and ')
    .replace(COMPOUND, (number) => String(mentionsIn(number)[0]?.value ?? number))
    .replace(JOINED_UNIT, ' ')
    .replace(DOTTED_INITIALS, (initials) => initials.replaceAll('.', ''))
    .replace(SPELT_NUMBER, (number) => String(valueOfWords(number)));
}

function spelling(word: string): string {
  return word
    .toLowerCase()
    .replace(/'s$|[',]/g, '')
    .replace(/[ßøłæœı]/g, (letter) => PLAIN_LETTERS[letter])
    .replace(/^(-?\d+)(?:\.0+|(\.\d*[1-9])0+)$/, '$1$2')
    .replace(/^(-?\d{1,6})\/(\d{1,6})$/, (fraction, above, below) =>
      // "4/4" and "20/20" are names, not ways to write 1.
      gcd(Number(above), Number(below)) === 1 ? String(above / below) : fraction,
    );
}

/** Splits text into words that compare equal however they were cased, accented or spelt as numbers. */
export function wordsOf(text: string): Word[] {
  const source = plain(text);
  const matches = [...source.matchAll(WORD)];
  let [clause, sentence] = [0, 0];
  return matches.map(({ 0: raw, index }, place) => {
    const after = source.slice(index + raw.length, matches[place + 1]?.index);
    const word = { text: spelling(raw), capital: /^\p{Lu}/u.test(raw), after, clause, sentence };
    if (SENTENCE_BREAK.test(after)) [clause, sentence] = [clause + 1, sentence + 1];
    else if (CLAUSE_BREAK.test(after)) clause++;
    return word;
  });
}

export function spansOf(phrase: readonly Word[], words: readonly Word[]): Span[] {
  if (phrase.length === 0) return [];
  return words.flatMap((_, start) =>
    phrase.every(({ text }, offset) => words[start + offset]?.text === text)
      ? { start, end: start + phrase.length }
      : [],
  );
}

const REACH = 8;
type Scope = 'clause' | 'sentence';

export const joined = (words: readonly Word[]): string => words.map(({ text }) => text).join(' ');

/** The last few words before a span, within its clause or sentence. */
export function textBefore(words: readonly Word[], { start }: Span, scope: Scope): string {
  const near = words.slice(Math.max(0, start - REACH), start);
  return joined(near.filter((word) => word[scope] === words[start][scope]));
}

/** The first few words after a span, within its clause or sentence. */
export function textAfter(words: readonly Word[], { end }: Span, scope: Scope): string {
  const near = words.slice(end, end + REACH);
  return joined(near.filter((word) => word[scope] === words[end - 1][scope]));
}

export const NEGATOR = '(?:not|never|cannot|(?:is|was|are|were|do|does|did|ca|could|would|wo)nt)';
// A negation reaches over a few words, unless one of them starts a new thought.
const GAP = '(?: (?!(?:but|because|and|so|only|just|until|than|since|as|sure|except)\\b)\\S+){0,4}';
const DENIAL_BEFORE = new RegExp(
  `\\b(?:(?:${NEGATOR}|neither|nor|hardly)${GAP}|no|non|nothing|(?:rather|other) than|instead of|anything but|unlike)(?: an?| the)?$`,
);
const DENIAL_AFTER = /^(?:(?:is|was|would be) (?:not|never|wrong|incorrect)|isnt|wasnt)\b/;
const CLOSES_QUOTATION = /^["”»']/;

/** Finds "not Paris", "I don't think it is Paris", "rather than Paris". */
export function isDeniedBefore(words: readonly Word[], span: Span): boolean {
  const near = words.slice(Math.max(0, span.start - REACH), span.start + 1);
  // A "not" inside a quotation denies nothing outside it.
  const since = near.slice(
    near.slice(0, -1).findLastIndex(({ after }) => CLOSES_QUOTATION.test(after)) + 1,
  );
  return DENIAL_BEFORE.test(
    textBefore(since, { start: since.length - 1, end: since.length }, 'clause'),
  );
}

/** Finds "Paris is not ..." and "(B) is wrong". */
export function isDeniedAfter(words: readonly Word[], span: Span): boolean {
  const bracketed = /^\)\s$/.test(words[span.end - 1].after);
  return DENIAL_AFTER.test(textAfter(words, span, bracketed ? 'sentence' : 'clause'));
}

/** The reply's last \boxed{} text or all that follows its last "the answer is", whichever is later. */
export function announcedIn(reply: string, possible: string[] = []): string | null {
  const box = lastBoxIn(reply);
  const last = announcementsIn(reply, possible).at(-1);
  if (box && box.start > (last?.start ?? -1)) return box.text;
  return (last && reply.slice(last.end).trim()) || null;
}

/** The reply without its thinking, and without what it took back. */
export function withoutRetracted(reply: string): string {
  const proper = replyProper(reply);
  return afterRetraction(proper) || proper;
}
