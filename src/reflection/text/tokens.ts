import { textOf, type Token } from '../../engine/model.ts';
import { sentencesIn } from './sentences.ts';
import { spansOf } from './words.ts';

/** The tokens of one step, by index. */
export interface TokenRange {
  from: number;
  to: number;
}

/** The index of the token that holds a character, or of the last token. */
export function tokenAt(tokens: readonly Token[], character: number): number {
  let offset = 0;
  const index = tokens.findIndex(({ text }) => (offset += text.length) > character);
  return index < 0 ? tokens.length - 1 : index;
}

/** Splits tokens after each sentence, or else after each `ending`. No step is blank. */
export function stepsOf(tokens: readonly Token[], ending?: RegExp): TokenRange[] {
  const whole = textOf(tokens);
  const ends = ending
    ? spansOf(ending, whole).map(({ end }) => end)
    : sentencesIn(whole).map(({ end }) => (whole[end] === '\n' ? end + 1 : end));
  const steps: TokenRange[] = [];
  let [from, offset, passed, hasText] = [0, 0, 0, false];
  tokens.forEach(({ text }, index) => {
    offset += text.length;
    hasText ||= text.trim() !== '';
    const before = passed;
    while (ends[passed] <= offset) passed++;
    if (passed === before || !hasText) return;
    steps.push({ from, to: index + 1 });
    [from, hasText] = [index + 1, false];
  });
  if (hasText) steps.push({ from, to: tokens.length });
  else if (steps.length > 0) steps.at(-1)!.to = tokens.length;
  return steps;
}
