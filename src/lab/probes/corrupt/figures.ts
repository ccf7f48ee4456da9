import { NUMBER_IN_WORDS, valueOfWords } from '../../../reflection/text/numbers.ts';

export interface Span {
  start: number;
  end: number;
}

/** A number in a text. */
export interface Figure extends Span {
  value: number;
}

const FIGURE = new RegExp(
  [
    // Digits that count nothing: the number of a step, a time of day, or a rank.
    String.raw`^(?:step \d+|\d+[.)] )|\d+(?::\d\d|st\b|nd\b|rd\b|th\b)`,
    String.raw`(?<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d*\.\d+|\d+)`,
  ].join('|'),
  'gim',
);

const IN_WORDS = new RegExp(String.raw`\b${NUMBER_IN_WORDS}`, 'gi');

const IMPLIED: [RegExp, number][] = [
  [/\b(?:twice|doubl|half|halv|pair|both)/i, 2],
  [/\b(?:thrice|tripl|third)/i, 3],
  [/\b(?:quarter|quadrupl|fourth)/i, 4],
  [/\bfifth/i, 5],
  [/\bdozen/i, 12],
];

const GROUPED = new Intl.NumberFormat('en');

export function figuresIn(text: string): Figure[] {
  return Array.from(text.matchAll(FIGURE))
    .filter(({ groups }) => groups!.digits)
    .map((match) => figureOf(match, Number(match[0].replaceAll(',', ''))));
}

export function numberWordsIn(text: string): Figure[] {
  return Array.from(text.matchAll(IN_WORDS), (match) => figureOf(match, valueOfWords(match[0])));
}

/** The numbers that a question gives, in digits or words, each as often as it is given. */
export function givensOf(question: string): number[] {
  const stated = [...figuresIn(question), ...numberWordsIn(question)].map(({ value }) => value);
  return [...stated, ...IMPLIED.filter(([word]) => word.test(question)).map(([, value]) => value)];
}

/** Writes a value in the manner of the figure that it replaces, as in 1,200 or 7.50. */
export function writeLike(model: string, value: number): string {
  const [whole, decimals = ''] = `${value}`.split('.');
  const grouped = model.includes(',') ? GROUPED.format(Number(whole)) : whole;
  const shown = /\.\d\d$/.test(model) ? decimals.padEnd(2, '0') : decimals;
  return shown ? `${grouped}.${shown}` : grouped;
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function figureOf({ index, 0: found }: RegExpExecArray, value: number): Figure {
  return { value, start: index, end: index + found.length };
}
