import type { Message } from '../../engine/model.ts';
import { wordingOf } from '../critic-prompt.ts';
import type { Session } from '../session.ts';
import type { Strategy } from '../strategy.ts';
import { fullText, type Stage } from '../trace.ts';

const JUDGE_TOKENS = 128;

/** The critic's verdict on an answer, seen as someone else's work. */
function judge(session: Session, version: Stage): Promise<Stage> {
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

// Neutral on purpose, as in the published loop: it never says that the answer is wrong.
const AGAIN = 'Please answer once more. Think it through step by step, and put the answer last.';
const FEEDBACK = 'An outside verifier says this about your answer:';
const REMINDER = 'The question, as a reminder:';

export const rounds: Strategy = {
  id: 'rounds',
  label: 'Rounds',
  description: 'Answers again in one growing conversation; the last reply is the result.',
  uses: ['rounds', 'feedback'],
  async reflect(session, draft) {
    const count = session.settings.rounds;
    if (count === 0) return { kind: 'unreflected', reason: 'No rounds were asked for.' };
    const messages: Message[] = [...session.messages];
    let latest = draft;
    for (let round = 0; round < count; round++) {
      const feedback = await feedbackOn(session, latest);
      const heard = feedback ? [`${FEEDBACK}\n${feedback.text.trim()}`] : [];
      const content = [AGAIN, ...heard, `${REMINDER}\n${session.question}`].join('\n\n');
      messages.push({ role: 'assistant', content: fullText(latest) }, { role: 'user', content });
      latest = await session.generate({
        stage: 'revise',
        parent: feedback ?? latest,
        model: session.generator,
        messages,
        template: AGAIN + FEEDBACK + REMINDER,
      });
      session.accept(latest);
    }
    const times = count === 1 ? 'once more' : `${count} more times`;
    return { kind: 'revised', reason: `The model answered ${times}; its last reply stands.` };
  },
};

async function feedbackOn(session: Session, version: Stage): Promise<Stage | null> {
  const { feedback } = session.settings;
  if (feedback === 'none') return null;
  return feedback === 'sql' ? session.execute(version) : judge(session, version);
}
