import { wordingOf } from '../../critic-prompt.ts';
import type { Session } from '../../session.ts';
import { fullText, type Stage } from '../../trace.ts';

const JUDGE_TOKENS = 128;

/** The critic's verdict on an answer, seen as someone else's work. */
export function judge(session: Session, version: Stage): Promise<Stage> {
  const { verdict } = wordingOf(session.criticPrompt);
  const judgePrompt = (question: string, answer: string): string =>
    `Question:\n${question}\n\nProposed answer:\n${answer}\n\n${verdict}`;
  return session.generate({
    stage: 'judge',
    parent: version,
    model: session.critic,
    messages: [{ role: 'user', content: judgePrompt(session.question, fullText(version)) }],
    template: judgePrompt('', ''),
    stopOnLoop: true,
    maxTokens: Math.min(JUDGE_TOKENS, session.settings.maxTokens),
  });
}
