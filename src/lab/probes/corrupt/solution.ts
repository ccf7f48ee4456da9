import { findEquations } from '../../../reflection/checks/arithmetic/equations.ts';
import {
  evaluate,
  quantitiesIn,
  STRICT,
} from '../../../reflection/checks/arithmetic/expression.ts';
import { CALCULATOR_NOTE, lex, type Lexeme } from '../../../reflection/checks/arithmetic/lexer.ts';
import {
  NUMBER_IN_WORDS,
  NUMERAL,
  parseNumeral,
  valueOfWords,
} from '../../../reflection/text/numbers.ts';
import type { Span } from '../../../reflection/text/words.ts';
import { tidy } from './changes.ts';

/** A number in a text. */
export interface Figure extends Span {
  value: number;
}

const FIGURE = new RegExp(
  [
    // Digits that count nothing: the number of a step, a time of day, or a rank.
    String.raw`^(?:step \d+|\d+[.)] )|\d+(?::\d\d|st\b|nd\b|rd\b|th\b)`,
    `(?<digits>${NUMERAL})`,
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
    .map((match) => figureOf(match, parseNumeral(match[0])));
}

function numberWordsIn(text: string): Figure[] {
  return Array.from(text.matchAll(IN_WORDS), (match) => figureOf(match, valueOfWords(match[0])));
}

/** The numbers that a question gives, in digits or words, each as often as it is given. */
function givensOf(question: string): number[] {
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

/** The left side of a sum. Its span ends before the equals sign, and any space before that. */
export interface Side extends Span {
  lexemes: Lexeme[];
  operands: Figure[];
  inNote: boolean;
}

/** One right sum of a written solution. */
interface WrittenStep {
  /** As the reader sees it, as its calculator note has it, or both in that order. */
  sides: Side[];
  /** The one that the reader sees. */
  result: Figure;
  line: Span;
}

const EQUALS = /=|(?:, which )?\b(?:is|equals|gives|makes)\b/;

/** The sums that come out exactly, in the order of the text. */
function findSteps(text: string, figures: Figure[]): WrittenStep[] {
  const figureAt = new Map(figures.map((figure) => [figure.start, figure]));
  const steps = new Map<Figure, WrittenStep>();

  function add(lexemes: Lexeme[], equalsAt: number, resultAt: number, inNote: boolean): void {
    const result = figureAt.get(resultAt);
    if (!result || lexemes.length < 3 || valueOf(lexemes) !== result.value) return;
    const quantities = quantitiesIn(lexemes);
    const operands = quantities.flatMap(({ start, value }) => {
      const figure = figureAt.get(start);
      return figure?.value === value ? figure : [];
    });
    if (operands.length < quantities.length) return;
    const [start, end] = [lexemes[0].start, text.slice(0, equalsAt).trimEnd().length];
    const line = lineAround(text, result.start);
    if (!holds(line, { start, end })) return;
    const sides = [...(steps.get(result)?.sides ?? []), { start, end, lexemes, operands, inNote }];
    steps.set(result, { sides, result, line });
  }

  // The checker of sums does not look inside calculator notes, and nor does this search.
  const shown = text.replace(CALCULATOR_NOTE, (note) => ' '.repeat(note.length));
  for (const { expression, result, nextExpression } of findEquations(text)) {
    const { end } = quantitiesIn(expression).at(-1)!;
    const gap = shown.slice(end, result.start).search(EQUALS);
    if (!nextExpression && gap >= 0) add(expression, end + gap, result.start, false);
  }
  for (const { index, 0: note, 1: inside } of text.matchAll(CALCULATOR_NOTE)) {
    const [left] = inside.split('=');
    const offset = index + '<<'.length;
    const lexemes = lex(left).map((lexeme) => ({ ...lexeme, start: lexeme.start + offset }));
    add(lexemes, offset + left.length, index + note.length, true);
  }
  return [...steps.values()].sort((a, b) => a.result.start - b.result.start);
}

/** The value of a sum, with other values for the numbers that start at some offsets. */
export function valueOf(lexemes: Lexeme[], changed?: Map<number, number>): number {
  const current = lexemes.map((lexeme) =>
    lexeme.kind === 'number'
      ? { ...lexeme, value: changed?.get(lexeme.start) ?? lexeme.value }
      : lexeme,
  );
  return tidy(evaluate(current, STRICT));
}

function lineAround(text: string, at: number): Span {
  const end = text.indexOf('\n', at);
  return { start: text.lastIndexOf('\n', at) + 1, end: end < 0 ? text.length : end };
}

/** Every figure that stands for one quantity. Null where some may mean another of the same size. */
export type Mentions = Figure[] | null;

/** A worked solution, read as far as is needed to carry a change through it. */
export interface Solution {
  text: string;
  steps: (WrittenStep & { mentions: Mentions })[];
  /** The first number that the first step takes from the question. */
  opening: Mentions;
  givens: number[];
  notes: Span[];
  /** The end of the last line with working that we cannot follow. No change may come before it. */
  opaqueUntil: number;
}

const MOST_STEPS = 40;

// A solution uses these without saying where they come from: halves, weeks, dozens, hours.
const CONSTANTS = new Set([1, 2, 3, 4, 7, 10, 12, 24, 30, 52, 60, 100, 365, 1000]);

/** Null where there is no sum to change, or too many. */
export function readSolution(question: string, text: string): Solution | null {
  const figures = figuresIn(text);
  const steps = findSteps(text, figures);
  if (steps.length === 0 || steps.length > MOST_STEPS) return null;
  const givens = givensOf(question);
  const words = numberWordsIn(text);
  const alike = ({ value }: Figure, among: Figure[]): Figure[] =>
    among.filter((figure) => figure.value === value);
  const isResult = (figure: Figure, among: WrittenStep[]): boolean =>
    among.some(({ result }) => result.value === figure.value);

  /** Whether all uses of a value must be of one quantity, given that nothing else has its size. */
  function isPlain(figure: Figure, from: number): boolean {
    const uses = steps.flatMap(({ sides }) => alike(figure, sides[0].operands));
    const inWords = alike(figure, words).some(({ start }) => start >= from);
    return !inWords && (uses.length <= 1 || !CONSTANTS.has(figure.value));
  }

  function mentionsOf(step: WrittenStep, index: number): Mentions {
    const { result, sides, line } = step;
    const same = alike(result, figures);
    // "He has 5 left because 8 - 3 = 5" names its result before the sum.
    const from = Math.max(line.start, steps[index - 1]?.result.end ?? 0);
    const mentions = same.filter(
      (figure) => figure.start >= from && !sides.some((side) => holds(side, figure)),
    );
    const own = { start: sides[0].end, end: result.end };
    const isShared =
      mentions.length < same.length ||
      givens.includes(result.value) ||
      isResult(result, steps.toSpliced(index, 1));
    if (isShared && !mentions.every((figure) => holds(own, figure))) return null;
    return isShared || isPlain(result, from) ? mentions : null;
  }

  function openingMentions(): Mentions {
    const stated = figuresIn(question);
    const shares = stated.filter(({ end }) => /^[%/]/.test(question.slice(end, end + 1)));
    const first = steps[0].sides[0].operands.find(
      (operand) =>
        alike(operand, stated).length === 1 &&
        givens.indexOf(operand.value) === givens.lastIndexOf(operand.value) &&
        alike(operand, shares).length === 0,
    );
    return first && !isResult(first, steps) && isPlain(first, 0) ? alike(first, figures) : null;
  }

  return {
    text,
    steps: steps.map((step, index) => ({ ...step, mentions: mentionsOf(step, index) })),
    opening: openingMentions(),
    givens,
    notes: Array.from(text.matchAll(CALCULATOR_NOTE), ({ index, 0: note }) => ({
      start: index,
      end: index + note.length,
    })),
    opaqueUntil: endOfOpaqueLines(text, steps, givens),
  };
}

/** A line is opaque if it has a sum that is not a step, or a new number that no step of it explains. */
function endOfOpaqueLines(text: string, steps: WrittenStep[], givens: number[]): number {
  const known = new Set([1, ...givens]);
  let [start, until] = [0, 0];
  for (const line of text.split('\n')) {
    const own = steps.filter((step) => step.line.start === start);
    for (const { sides, result } of own) {
      known.add(result.value);
      for (const { value } of sides.flatMap(({ operands }) => operands)) known.add(value);
    }
    const values = figuresIn(line).map(({ value }) => value);
    const leftSides = line.replace(CALCULATOR_NOTE, '').split('=').slice(0, -1);
    const sums = leftSides.filter((side) => figuresIn(side).length > 0).length;
    const isOpaque = sums > own.length || values.some((value) => !known.has(value));
    if (isOpaque) until = start + line.length;
    for (const value of values) known.add(value);
    start += line.length + 1;
  }
  return until;
}
