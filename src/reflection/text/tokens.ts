import { textOf, type Token } from '../../engine/model.ts';

/** The tokens of one step, by index. */
export interface TokenRange {
  from: number;
  to: number;
}

// A full stop ends no sentence after a list number, or before a small letter as in "e.g. this".
const LINE_OR_SENTENCE_END = /\n|(?<!^[ \t]{0,8}\d{1,2})[.!?](?= \p{Lu})|[。！？]/gmu;

/** Splits tokens after each `ending`. Blank space belongs to the step that follows it. */
export function stepsOf(tokens: readonly Token[], ending = LINE_OR_SENTENCE_END): TokenRange[] {
  const ends = Array.from(textOf(tokens).matchAll(ending), (end) => end.index + end[0].length);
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
