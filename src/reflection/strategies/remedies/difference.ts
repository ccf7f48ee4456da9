import type { AnswerKind } from '../../gate/kind.ts';
import { sentencesOf } from '../../text/numbers/reply-parts.ts';
import { mentionsIn, plainText } from '../../text/numbers/written.ts';

const LONGEST_QUOTE = 200;

/** The first step of each answer that the other lacks, in plain words. Null if there is none. */
export function firstDifference(draft: string, other: string, kind: AnswerKind): string | null {
  // Two workings hardly ever share a sentence, so they are compared by the numbers in their sums.
  const hasSums = kind === 'working' && draft.includes('=') && other.includes('=');
  const [ours, theirs] =
    (hasSums ? firstUnshared(draft, other, sumIn) : null) ??
    firstUnshared(draft, other, wordsIn) ??
    [];
  if (!ours && !theirs) return null;
  const quote = (step?: string): string =>
    step ? `"${step.trim().slice(0, LONGEST_QUOTE)}"` : 'nothing more';
  return `They part where the draft has ${quote(ours)} and the critic has ${quote(theirs)}`;
}

function firstUnshared(
  a: string,
  b: string,
  keyOf: (step: string) => string,
): (string | undefined)[] | null {
  const [first, second] = [a, b].map((text) => sentencesOf(text).filter(keyOf));
  const lone = (steps: string[], others: string[]): string | undefined => {
    const keys = new Set(others.map(keyOf));
    return steps.find((step) => !keys.has(keyOf(step)));
  };
  const pair = [lone(first, second), lone(second, first)];
  return pair.some(Boolean) ? pair : null;
}

function sumIn(step: string): string {
  const result = step.split('=').slice(1).at(-1) ?? '';
  return String(mentionsIn(plainText(result))[0]?.value ?? '');
}

function wordsIn(step: string): string {
  return (
    step
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(' ') ?? ''
  );
}
