import { sum } from 'simple-statistics';
import type { Token } from '../../../engine/model.ts';
import type { Session } from '../../session.ts';
import type { Stage } from '../../trace.ts';

const QUESTION = 'Is that correct so far? Answer yes or no.';

/**
 * The critic as a process reward model: how sure it is that `text`, which ends with `step`, is on
 * the right way. The question comes last, so the critic reads each step only once.
 */
export async function rate(session: Session, step: Stage, text: string): Promise<number> {
  const { tokens } = await session.generate({
    stage: 'rate',
    parent: step,
    model: session.critic,
    messages: [
      ...session.messages,
      { role: 'assistant', content: text.trimEnd() },
      { role: 'user', content: QUESTION },
    ],
    template: QUESTION,
    maxTokens: 1,
  });
  return chanceOfYes(tokens.at(0));
}

/** Of yes against no; even odds if the critic had neither in mind. */
export function chanceOfYes(token: Token | undefined): number {
  const alternatives = token?.alternatives ?? [];
  const [yes, no] = ['yes', 'no'].map((word) => {
    const spellings = alternatives.filter(({ text }) => text.trim().toLowerCase() === word);
    return sum(spellings.map(({ logprob }) => Math.exp(logprob)));
  });
  if (yes + no === 0) return 0.5;
  // A word that is not listed is no likelier than the last that is, or than all that is left.
  const listed = alternatives.map(({ logprob }) => Math.exp(logprob));
  const unlisted = Math.max(0, Math.min(...listed, 1 - sum(listed)));
  return (yes || unlisted) / ((yes || unlisted) + (no || unlisted));
}
