// The names and numbers of a claim, which a source has to have exactly.
import { mentionsIn, plainText, valuesIn } from '../text/numbers.ts';
import { termsOf, withMarksRead } from '../text/terms.ts';
import type { Span, TextSpan } from '../text/words.ts';

/** A name or a number in an answer. */
export interface Entity extends Span {
  kind: 'name' | 'number';
  text: string;
  /** Whether some other sentence or row has it. */
  isElsewhere?: boolean;
}

export const NAME = /(?<![\p{L}\d])\p{Lu}[\p{L}\p{M}]+(?:[ -]\p{Lu}[\p{L}\p{M}]+)*/gu;
const OPENS_CLAUSE = /(?:^|[:|"“(])[\s*_]*$/;
const HEDGED = /\b(?:about|around|roughly|approximately|nearly|almost|over|under|than|some) \D?$/i;
const ROUGH_SHARE = 0.1;
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const ORDINAL = new RegExp(String.raw`\b(?:${ORDINALS.join('|')})\b`, 'gi');
/** "One of them" counts nothing, and "page 3" or "[2]" only points. */
const NO_QUANTITY = /^(?:one|half)$/i;
const POINTS = /(?:\b(?:page|passage|line|step) |\[)$/i;

/** Every value that a text gives, in figures or in words, however it may be read. */
export function possibleValuesIn(text: string): number[] {
  const read = valuesIn(withMarksRead(text)).map(Math.abs);
  // Dates, times and codes: "2021-03-04", "9.30", "A320", "1.200,50".
  const parts = (text.match(/\d+/g) ?? []).map(Number);
  const continental = (text.match(/\d+(?:[. ]\d{3})*(?:,\d+)?/g) ?? []).map((figure) =>
    Number(figure.replace(/[. ]/g, '').replace(',', '.')),
  );
  const decimals = (text.match(/\d+\.\d+/g) ?? []).map(Number);
  const ranks = (text.match(ORDINAL) ?? []).map((word) => ORDINALS.indexOf(word.toLowerCase()) + 1);
  return [...read, ...parts, ...continental, ...decimals, ...ranks];
}

/** The results of an answer's calculations, which are left to the arithmetic check. */
export function resultsIn(answer: string): number[] {
  const sides = plainText(answer).split('=').slice(1);
  return sides.flatMap((side) => mentionsIn(side).slice(0, 1)).map(({ value }) => Math.abs(value));
}

export function unknownNumbers({ text, start }: TextSpan, known: number[]): Entity[] {
  return mentionsIn(text).flatMap((mention) => {
    const before = text.slice(0, mention.start);
    if (NO_QUANTITY.test(mention.text) || POINTS.test(before)) return [];
    const value = Math.abs(mention.value);
    const slack = HEDGED.test(before) && !isYear(mention.text) ? ROUGH_SHARE * value : 0;
    if (known.some((other) => Math.abs(other - value) <= slack)) return [];
    const span = { start: start + mention.start, end: start + mention.end };
    return { kind: 'number', text: mention.text, ...span };
  });
}

export function unknownNames(sentence: TextSpan, known: Set<string>): Entity[] {
  return namesIn(sentence).filter(({ sure }) => !termsOf(sure).every((term) => known.has(term)));
}

/** `sure` is the part of a name whose capitals have no other cause. */
export function namesIn({ text, start }: TextSpan): (Entity & { sure: string })[] {
  return [...text.matchAll(NAME)].flatMap(({ 0: run, index }) => {
    const words = run.split(/[ -]/);
    // Any word has a capital at the start of a sentence, and a bold label has them throughout.
    const opens = OPENS_CLAUSE.test(text.slice(0, index));
    if (opens && /^[*_]*:/.test(text.slice(index + run.length))) return [];
    const sure = words.slice(Number(opens)).join(' ');
    if (termsOf(sure).length === 0) return [];
    const name = termsOf(words[0]).length > 0 ? run : run.slice(words[0].length + 1);
    const end = start + index + run.length;
    return { kind: 'name' as const, text: name, sure, start: end - name.length, end };
  });
}

export function isYear(figure: string): boolean {
  return /^[12]\d{3}$/.test(figure);
}
