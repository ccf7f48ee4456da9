import { sum } from 'simple-statistics';
import { doubtByToken } from '../../gate/gate.ts';
import { textOf, type Token } from '../../../engine/model.ts';
import type { Finding } from '../../trace.ts';
import { stepsOf, type Span } from './steps.ts';

export interface Restart {
  /** The step that is written again, counted from 1. */
  step: number;
  /** The tokens that are kept. */
  lead: Token[];
  /** What the model must write next. Absent where no alternative is left, and it must sample. */
  insert?: string;
}

/**
 * Where to write `tokens` again: in the step with the fault, or else with the most doubt. A model
 * that merely restarts there mostly writes the same step, so it is given the likeliest turning,
 * no later than the trouble, that no text in `tried` has taken. Null if there is no step.
 */
export function restartOf(
  tokens: Token[],
  question: string,
  fault: Finding | undefined,
  tried: string[],
): Restart | null {
  const steps = stepsOf(tokens);
  if (steps.length === 0) return null;
  const trouble = fault ? tokenAt(tokens, fault.start) : mostDoubtful(tokens, steps, question);
  const step = steps.findLastIndex(({ from }) => from <= trouble);
  const { from } = steps[step];
  const turning = turningsIn(tokens, { from, to: trouble + 1 }).find(({ at, text }) => {
    const start = textOf(tokens.slice(0, at)) + text;
    return !tried.some((earlier) => earlier.startsWith(start));
  });
  return { step: step + 1, lead: tokens.slice(0, turning?.at ?? from), insert: turning?.text };
}

function tokenAt(tokens: Token[], character: number): number {
  let offset = 0;
  const index = tokens.findIndex(({ text }) => (offset += text.length) > character);
  return index < 0 ? tokens.length - 1 : index;
}

/** The most doubtful token of the most doubtful step. */
function mostDoubtful(tokens: Token[], steps: Span[], question: string): number {
  const byRole = doubtByToken(tokens, question);
  const doubt = byRole.some((bits) => bits > 0) ? byRole : tokens.map((t) => t.entropyBits);
  const { from, to } = steps[indexOfLargest(steps.map((s) => sum(doubt.slice(s.from, s.to))))];
  return from + indexOfLargest(doubt.slice(from, to));
}

function indexOfLargest(values: number[]): number {
  return values.reduce((best, value, index) => (value > values[best] ? index : best), 0);
}

/** Other words that the model nearly wrote, likeliest first. */
function turningsIn(tokens: Token[], { from, to }: Span): { at: number; text: string }[] {
  const plain = (text: string): string => text.trim().toLowerCase();
  return tokens
    .slice(from, to)
    .flatMap((token, index) => {
      const at = from + index;
      // A token without text is the end of the turn, or part of the character after it.
      if (token.text === '' || tokens[at - 1]?.text === '') return [];
      return token.alternatives
        .filter(({ text }) => !text.includes('\uFFFD') && /[\p{L}\p{N}+*/×÷-]/u.test(text))
        .filter(({ text }) => plain(text) !== plain(token.text))
        .map(({ text, logprob }) => ({ at, text, logprob }));
    })
    .sort((a, b) => b.logprob - a.logprob);
}
