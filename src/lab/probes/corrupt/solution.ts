import { CALCULATOR_NOTE } from '../../../reflection/checks/arithmetic/lexer.ts';
import { figuresIn, givensOf, holds, numberWordsIn, type Figure, type Span } from './figures.ts';
import { findSteps, type WrittenStep } from './written-steps.ts';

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
