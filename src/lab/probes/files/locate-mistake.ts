import { parseNumeral } from '../../../reflection/text/numbers.ts';
import type { Mistake } from '../problem.ts';

interface Piece {
  text: string;
  start: number;
}

interface Step {
  line: string;
  pieces: Piece[];
}

// This matches words, numbers and symbols, but not spaces or sentence punctuation.
const PIECE = /\p{L}+|(?:(?<=[=>] ?)-)?\d+(?:[.,]\d+){0,8}|[^\s.,;:!?]/gu;
const VALUE = /'[^']*'|"[^"]*"|-?\d+(?:\.\d+)?|\b(?:True|False)\b/g;
const MIN_SHARED_WORDS = 0.5;

/**
 * Finds the mistake in a wrong chain that is an edited copy of the right one. Returns null if the
 * chains differ in wording or order, because the first difference then says nothing.
 */
export function locateMistake(
  wrong: string,
  right: string,
  isMaths: boolean,
): Omit<Mistake, 'kind'> | null {
  const ours = stepsOf(wrong);
  const theirs = stepsOf(right);
  const keyOf = ({ line, pieces }: Step): string => (isMaths && valuesOf(pieces).join()) || line;
  const step = ours.findIndex((each, at) => !theirs[at] || keyOf(each) !== keyOf(theirs[at]));
  const isRunTogether = ours.length === 1 && theirs.length > 1;
  if (step < 0 || !theirs[step] || isRunTogether) return null;
  const isMistake = isMaths
    ? isMiscalculated(ours[step], theirs.slice(step))
    : ours[step].line.replace(VALUE, '#') === theirs[step].line.replace(VALUE, '#');
  if (!isMistake) return null;
  return { step, steps: ours.length, ...changedPart(ours[step].pieces, theirs[step].pieces) };
}

/** A step is a line. An opening line that ends in a colon only introduces them. */
function stepsOf(chain: string): Step[] {
  return [...chain.matchAll(/.+/g)]
    .filter(({ 0: line, index }) => index > 0 || !line.trimEnd().endsWith(':'))
    .map(({ 0: line, index: offset }) => ({
      line: line.trim().replace(/\.$/, ''),
      pieces: [...line.matchAll(PIECE)].map(({ 0: text, index }) => ({
        text,
        start: offset + index,
      })),
    }))
    .filter(({ pieces }) => pieces.length > 0);
}

function valuesOf(pieces: Piece[]): number[] {
  return pieces.filter(({ text }) => /^-?\d/.test(text)).map(({ text }) => parseNumeral(text));
}

/** Returns the number after the last equals sign, or else the last number. */
function resultOf({ pieces }: Step): number | undefined {
  const equals = pieces.findLastIndex(({ text }) => text === '=');
  return equals < 0 ? valuesOf(pieces).at(-1) : valuesOf(pieces.slice(equals))[0];
}

function wordsOf({ line }: Step): Set<string> {
  return new Set(line.toLowerCase().match(/\p{L}+/gu));
}

/**
 * Whether the step is worded like the next right one, but has a result that no remaining step has.
 */
function isMiscalculated(step: Step, left: Step[]): boolean {
  const [ours, theirs] = [wordsOf(step), wordsOf(left[0])];
  const shared = [...theirs].filter((word) => ours.has(word)).length;
  const result = resultOf(step);
  return (
    result !== undefined &&
    resultOf(left[0]) !== undefined &&
    shared >= MIN_SHARED_WORDS * Math.max(theirs.size, ours.size) &&
    left.every((each) => resultOf(each) !== result)
  );
}

/** Returns the span of a step without the prefix and suffix that it shares with the right one. */
function changedPart(step: Piece[], right: Piece[]): Pick<Mistake, 'start' | 'end'> {
  const first = step.findIndex(({ text }, at) => text !== right[at]?.text);
  const shift = right.length - step.length;
  const last = step.findLastIndex(({ text }, at) => text !== right[at + shift]?.text);
  const changed = first >= 0 && first <= last ? step.slice(first, last + 1) : step;
  const { start, text } = changed.at(-1)!;
  return { start: changed[0].start, end: start + text.length };
}
