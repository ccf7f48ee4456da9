import type { Mistake } from '../../lab/probes/problem.ts';

interface Piece {
  text: string;
  start: number;
}

// Words, numbers and signs. Spacing and the punctuation of sentences are left out.
const PIECE = /\p{L}+|\d+(?:[.,]\d+)*|[^\s.,;:!?]/gu;
const LEAST_SHARED_WORDS = 0.5;

/**
 * Where a wrong chain goes wrong, if it is an edited copy of the right one. Two chains that are
 * merely worded or ordered differently do not show where the mistake is, and give null.
 */
export function locateMistake(
  wrong: string,
  right: string,
  isMaths: boolean,
): Omit<Mistake, 'kind'> | null {
  const ours = stepsOf(wrong);
  const theirs = stepsOf(right);
  const keyOf = (step: Piece[]): string =>
    (isMaths && step.some(isNumber) ? valuesOf(step) : step.map(({ text }) => text)).join(' ');
  const step = ours.findIndex((each, at) => !theirs[at] || keyOf(each) !== keyOf(theirs[at]));
  if (step < 0 || !theirs[step]) return null;
  const isMistake = isMaths
    ? isMiscalculated(ours[step], theirs[step], theirs)
    : hasOtherValues(ours[step], theirs[step]);
  return isMistake ? { step, steps: ours.length, ...changedPart(ours[step], theirs[step]) } : null;
}

/** A step is a line. An opening line that ends in a colon only introduces them. */
function stepsOf(chain: string): Piece[][] {
  return [...chain.matchAll(/.+/g)]
    .filter(({ 0: line, index }) => index > 0 || !line.trimEnd().endsWith(':'))
    .map(({ 0: line, index: offset }) =>
      [...line.matchAll(PIECE)].map(({ 0: text, index }) => ({ text, start: offset + index })),
    )
    .filter(({ length }) => length > 0);
}

function isNumber({ text }: Piece): boolean {
  return /^\d/.test(text);
}

function valuesOf(step: Piece[]): number[] {
  return step.filter(isNumber).map(({ text }) => Number(text.replaceAll(',', '')));
}

/** The number after the last equals sign, or else the last number. */
function resultOf(step: Piece[]): number | undefined {
  const equals = step.findLastIndex(({ text }) => text === '=');
  return equals < 0 ? valuesOf(step).at(-1) : valuesOf(step.slice(equals))[0];
}

/** The same step by its words, with a result that the right chain has nowhere. */
function isMiscalculated(step: Piece[], right: Piece[], rightChain: Piece[][]): boolean {
  const wordsOf = (pieces: Piece[]): Set<string> =>
    new Set(pieces.map(({ text }) => text.toLowerCase()).filter((text) => /^\p{L}/u.test(text)));
  const [ours, theirs] = [wordsOf(step), wordsOf(right)];
  const shared = [...theirs].filter((word) => ours.has(word)).length;
  const result = resultOf(step);
  const later = rightChain.slice(rightChain.indexOf(right));
  return (
    result !== undefined &&
    resultOf(right) !== undefined &&
    shared >= LEAST_SHARED_WORDS * Math.max(theirs.size, ours.size) &&
    later.every((each) => resultOf(each) !== result)
  );
}

/** The same step word for word, but for numbers, truth values and quoted text. */
function hasOtherValues(step: Piece[], right: Piece[]): boolean {
  const frameOf = (pieces: Piece[]): string =>
    pieces
      .map(({ text }) => text)
      .join(' ')
      .replace(/'[^']*'|"[^"]*"|(?:- )?\d[\d.,]*|\b(?:True|False)\b/g, '#');
  return frameOf(step) === frameOf(right);
}

/** The step without the start and the end that it shares with the right one. */
function changedPart(step: Piece[], right: Piece[]): Pick<Mistake, 'start' | 'end'> {
  const first = step.findIndex(({ text }, at) => text !== right[at]?.text);
  const shift = right.length - step.length;
  const last = step.findLastIndex(({ text }, at) => text !== right[at + shift]?.text);
  const changed = first >= 0 && first <= last ? step.slice(first, last + 1) : step;
  const { start, text } = changed.at(-1)!;
  return { start: changed[0].start, end: start + text.length };
}
