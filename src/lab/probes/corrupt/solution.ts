// Parses a worked solution into its calculations and the mentions of their results.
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
import { roundFloat } from './changes.ts';

/** A number in a text. */
export interface Numeral extends Span {
  value: number;
}

const QUANTITY = new RegExp(
  [
    // These digits are not quantities: the number of a step, a time of day, or an ordinal.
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

export function findNumerals(text: string): Numeral[] {
  return Array.from(text.matchAll(QUANTITY))
    .filter(({ groups }) => groups!.digits)
    .map((match) => numeralOf(match, parseNumeral(match[0])));
}

function numberWordsIn(text: string): Numeral[] {
  return Array.from(text.matchAll(IN_WORDS), (match) => numeralOf(match, valueOfWords(match[0])));
}

/** Returns every number that a question gives, in digits or in words, with repeats. */
function givensOf(question: string): number[] {
  const stated = [...findNumerals(question), ...numberWordsIn(question)].map(({ value }) => value);
  return [...stated, ...IMPLIED.filter(([word]) => word.test(question)).map(([, value]) => value)];
}

/** Formats a value like the numeral that it replaces, as in 1,200 or 7.50. */
export function writeLike(example: string, value: number): string {
  const [whole, decimals = ''] = `${value}`.split('.');
  const grouped = example.includes(',') ? GROUPED.format(Number(whole)) : whole;
  const shown = /\.\d\d$/.test(example) ? decimals.padEnd(2, '0') : decimals;
  return shown ? `${grouped}.${shown}` : grouped;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function numeralOf({ index, 0: found }: RegExpExecArray, value: number): Numeral {
  return { value, start: index, end: index + found.length };
}

/**
 * The left side of a calculation. Its span ends before the equals sign and any space before that.
 */
export interface Side extends Span {
  lexemes: Lexeme[];
  operands: Numeral[];
  inNote: boolean;
}

/** One correct calculation in a solution. */
interface WrittenStep {
  /** The visible calculation, its calculator note, or both in that order. */
  sides: Side[];
  /** The visible result, not the calculator note's. */
  result: Numeral;
  line: Span;
}

const EQUALS = /=|(?:, which )?\b(?:is|equals|gives|makes)\b/;

/** Returns the calculations whose results are exact, in text order. */
function findSteps(text: string, numerals: Numeral[]): WrittenStep[] {
  const numeralAt = new Map(numerals.map((numeral) => [numeral.start, numeral]));
  const steps = new Map<Numeral, WrittenStep>();

  function add(lexemes: Lexeme[], equalsAt: number, resultAt: number, inNote: boolean): void {
    const result = numeralAt.get(resultAt);
    if (!result || lexemes.length < 3 || valueOf(lexemes) !== result.value) return;
    const quantities = quantitiesIn(lexemes);
    const operands = quantities.flatMap(({ start, value }) => {
      const numeral = numeralAt.get(start);
      return numeral?.value === value ? numeral : [];
    });
    if (operands.length < quantities.length) return;
    const [start, end] = [lexemes[0].start, text.slice(0, equalsAt).trimEnd().length];
    const line = lineAround(text, result.start);
    if (!contains(line, { start, end })) return;
    const sides = [...(steps.get(result)?.sides ?? []), { start, end, lexemes, operands, inNote }];
    steps.set(result, { sides, result, line });
  }

  // The arithmetic check skips calculator notes, so this search blanks them out too.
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

/** Evaluates a calculation, with `changed` overriding the numbers at some offsets. */
export function valueOf(lexemes: Lexeme[], changed?: Map<number, number>): number {
  const current = lexemes.map((lexeme) =>
    lexeme.kind === 'number'
      ? { ...lexeme, value: changed?.get(lexeme.start) ?? lexeme.value }
      : lexeme,
  );
  return roundFloat(evaluate(current, STRICT));
}

function lineAround(text: string, at: number): Span {
  const end = text.indexOf('\n', at);
  return { start: text.lastIndexOf('\n', at) + 1, end: end < 0 ? text.length : end };
}

/** Every mention of one quantity, or null if some may be another quantity of the same value. */
export type Mentions = Numeral[] | null;

/** A worked solution, parsed just enough to carry a change through it. */
export interface Solution {
  text: string;
  steps: (WrittenStep & { mentions: Mentions })[];
  /** The first number that the first step takes from the question. */
  opening: Mentions;
  givens: number[];
  notes: Span[];
  /** The end of the last line that could not be parsed. No change may come before it. */
  opaqueUntil: number;
}

const MAX_STEPS = 40;

// A solution uses these constants without explanation: halves, weeks, dozens, hours.
const CONSTANTS = new Set([1, 2, 3, 4, 7, 10, 12, 24, 30, 52, 60, 100, 365, 1000]);

/** Returns null if the solution has no calculation to change, or too many. */
export function readSolution(question: string, text: string): Solution | null {
  const numerals = findNumerals(text);
  const steps = findSteps(text, numerals);
  if (steps.length === 0 || steps.length > MAX_STEPS) return null;
  const givens = givensOf(question);
  const words = numberWordsIn(text);
  const withSameValue = ({ value }: Numeral, among: Numeral[]): Numeral[] =>
    among.filter((numeral) => numeral.value === value);
  const isResult = (numeral: Numeral, among: WrittenStep[]): boolean =>
    among.some(({ result }) => result.value === numeral.value);

  /** Whether all uses of a value mean one quantity, given that no other quantity has that value. */
  function isUnambiguous(numeral: Numeral, from: number): boolean {
    const uses = steps.flatMap(({ sides }) => withSameValue(numeral, sides[0].operands));
    const inWords = withSameValue(numeral, words).some(({ start }) => start >= from);
    return !inWords && (uses.length <= 1 || !CONSTANTS.has(numeral.value));
  }

  function mentionsOf(step: WrittenStep, index: number): Mentions {
    const { result, sides, line } = step;
    const same = withSameValue(result, numerals);
    // "He has 5 left because 8 - 3 = 5" names its result before the sum.
    const from = Math.max(line.start, steps[index - 1]?.result.end ?? 0);
    const mentions = same.filter(
      (numeral) => numeral.start >= from && !sides.some((side) => contains(side, numeral)),
    );
    const own = { start: sides[0].end, end: result.end };
    const isShared =
      mentions.length < same.length ||
      givens.includes(result.value) ||
      isResult(result, steps.toSpliced(index, 1));
    if (isShared && !mentions.every((numeral) => contains(own, numeral))) return null;
    return isShared || isUnambiguous(result, from) ? mentions : null;
  }

  function openingMentions(): Mentions {
    const stated = findNumerals(question);
    const fractions = stated.filter(({ end }) => /^[%/]/.test(question.slice(end, end + 1)));
    const first = steps[0].sides[0].operands.find(
      (operand) =>
        withSameValue(operand, stated).length === 1 &&
        givens.indexOf(operand.value) === givens.lastIndexOf(operand.value) &&
        withSameValue(operand, fractions).length === 0,
    );
    return first && !isResult(first, steps) && isUnambiguous(first, 0)
      ? withSameValue(first, numerals)
      : null;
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

/**
 * A line is opaque if it has a calculation that is not a step, or a number that no step explains.
 */
function endOfOpaqueLines(text: string, steps: WrittenStep[], givens: number[]): number {
  const known = new Set([1, ...givens]);
  let [start, until] = [0, 0];
  for (const line of text.split('\n')) {
    const own = steps.filter((step) => step.line.start === start);
    for (const { sides, result } of own) {
      known.add(result.value);
      for (const { value } of sides.flatMap(({ operands }) => operands)) known.add(value);
    }
    const values = findNumerals(line).map(({ value }) => value);
    const leftSides = line.replace(CALCULATOR_NOTE, '').split('=').slice(0, -1);
    const sums = leftSides.filter((side) => findNumerals(side).length > 0).length;
    const isOpaque = sums > own.length || values.some((value) => !known.has(value));
    if (isOpaque) until = start + line.length;
    for (const value of values) known.add(value);
    start += line.length + 1;
  }
  return until;
}
