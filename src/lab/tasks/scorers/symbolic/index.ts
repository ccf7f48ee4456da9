import type { Item, Score, Scorer } from '../../task.ts';
import { extractAnswer, mathsIn } from './extract.ts';
import { normalise } from './notation.ts';

// Bounds nesting too. The longest answer in MATH-500 has under 100 characters.
const LONGEST_ANSWER = 500;

export const symbolicScorer: Scorer = {
  id: 'symbolic',
  label: 'symbolic equivalence',
  graded: false,
  maxTokens: 640,
  // Small models do better on the bare question than when told to show their steps.
  prompt: (item) => [...(item.history ?? []), { role: 'user', content: item.input }],

  async problemWith(item) {
    if (targetsOf(item).length > 0) return null;
    return `The answer is empty or longer than ${LONGEST_ANSWER} characters. Give only the final answer, or put it in \\boxed{}.`;
  },

  score: markSymbolic,
};

export async function markSymbolic(reply: string, item: Item): Promise<Score> {
  const extracted = extractAnswer(reply);
  if (!extracted) return wrong('', 'The reply holds no answer.');
  if (extracted.length > LONGEST_ANSWER) {
    return wrong(`${extracted.slice(0, LONGEST_ANSWER)}…`, 'The answer is too long to compare.');
  }
  // The maths library is large, and only this scorer needs it.
  const { areEquivalent } = await import('./equivalence.ts');
  const matched = targetsOf(item).filter((target) => areEquivalent(extracted, target));
  if (matched.length > 0 && repeatsQuestion(extracted, item.input, matched)) {
    return wrong(extracted, 'The answer only repeats the expression in the question.');
  }
  const correct = matched.length > 0;
  return { value: Number(correct), correct, extracted };
}

function wrong(extracted: string, note: string): Score {
  return { value: 0, correct: false, extracted, note };
}

/** A target is the answer itself, or a worked solution with the answer in a box. */
function targetsOf({ target }: Item): string[] {
  return [target]
    .flat()
    .map((text) => (text.includes('\\boxed') ? extractAnswer(text) : text.trim()))
    .filter((text) => text.length <= LONGEST_ANSWER && normalise(text) !== '');
}

/** An expression is equivalent to its own expansion, but copying it out, in any order, expands nothing. */
function repeatsQuestion(answer: string, question: string, targets: string[]): boolean {
  if (!/\b(?:simplif|expand|factor|evaluate|compute|rationali[sz]e)/i.test(question)) return false;
  const symbolsOf = (text: string): string =>
    (normalise(text).match(/[\d.]+|\\[a-z]+|[^ {}*+]/gi) ?? []).sort().join(' ');
  const copied = symbolsOf(answer.split('=').at(-1) ?? '');
  const asked = question
    .split(/[.?]\s|\?$/)
    .flatMap(mathsIn)
    .map(symbolsOf);
  return asked.includes(copied) && !targets.map(symbolsOf).includes(copied);
}
