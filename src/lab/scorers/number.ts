import { finalNumber } from '../../reflection/numbers/final-number.ts';
import {
  isUnworked,
  mentionsIn,
  plainText,
  type WrittenNumber,
} from '../../reflection/numbers/written.ts';
import type { Item, Scorer } from '../task.ts';

// A decimal stands for a fraction from this many places on: 0.333 is 1/3, but 0.3 is not.
const FEWEST_PLACES = 3;

export const numberScorer: Scorer = {
  id: 'number',
  label: 'the final number, however it is written',
  graded: false,
  maxTokens: 400,
  // Small models do better on the bare question than when told to show their steps.
  prompt: (item) => [...(item.history ?? []), { role: 'user', content: item.input }],

  async problemWith(item) {
    if (targetsOf(item).length > 0) return null;
    return `The answer ${JSON.stringify(item.target)} is not one number. Correct it, or choose another scorer.`;
  },

  async score(reply, item) {
    const found = finalNumber(reply, item.input);
    if (!found)
      return { value: 0, correct: false, extracted: '', note: 'The reply holds no number.' };
    if (isUnworked(found) && plainText(item.input).includes(found.text)) {
      const note = 'The answer only repeats the expression in the question.';
      return { value: 0, correct: false, extracted: found.text, note };
    }
    const correct = targetsOf(item).some((target) => agree(found, target));
    return { value: Number(correct), correct, extracted: found.text };
  },
};

/** A target is one number, with a unit or without, or a worked solution that closes with "#### 18". */
function targetsOf({ target }: Item): WrittenNumber[] {
  return [target].flat().flatMap((text) => {
    const answer = text.split('####').at(-1) ?? '';
    const mentions = mentionsIn(plainText(answer));
    const symbolic = /\\(?:sqrt|pi)|[√π]|\d\^/.test(answer);
    return mentions.length === 1 && !symbolic ? mentions : [];
  });
}

function agree(a: WrittenNumber, b: WrittenNumber): boolean {
  if (isClose(a.value, b.value) || rounds(a, b) || rounds(b, a)) return true;
  return a.percent !== b.percent && isClose(shareOf(a), shareOf(b));
}

function shareOf({ value, percent }: WrittenNumber): number {
  return percent ? value / 100 : value;
}

/** Allows only for floating point, as in a target of 0.30000000000000004. */
function isClose(a: number, b: number): boolean {
  if (Number.isInteger(a) && Number.isInteger(b)) return a === b;
  return Math.abs(a - b) <= 1e-13 * Math.abs(b);
}

function rounds(decimal: WrittenNumber, fraction: WrittenNumber): boolean {
  const places = /\.(\d+)$/.exec(decimal.text)?.[1].length ?? 0;
  if (places < FEWEST_PLACES || !fraction.text.includes('/')) return false;
  return decimal.value !== 0 && Math.abs(decimal.value - fraction.value) <= 0.5 * 10 ** -places;
}
