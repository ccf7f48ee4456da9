import { wordingOf } from '../critic-prompt.ts';
import type { Session } from '../session.ts';
import type { Strategy } from '../strategy.ts';
import { fullText, type Stage } from '../trace.ts';

// The wording is neutral, as in the paper (arXiv 2510.20653). It never says that the answer is wrong.
const AGAIN = 'Please answer once more. Think it through step by step, and put the answer last.';
const FEEDBACK = 'An outside verifier says this about your answer:';
const REMINDER = 'The question, as a reminder:';
const JUDGE_TOKENS = 128;

export const rounds: Strategy = {
  id: 'rounds',
  label: 'Rounds',
  description: 'Answers again in one growing conversation; the last reply is the result.',
  uses: ['rounds', 'feedback'],

  async reflect(session, draft) {
    const count = session.settings.rounds;
    if (count === 0) return { kind: 'unreflected', reason: 'No rounds were asked for.' };

    let [latest, messages] = [draft, session.messages];
    for (let round = 0; round < count; round++) {
      const feedback = await feedbackOn(session, latest);
      const quoted = feedback ? [`${FEEDBACK}\n${feedback.text.trim()}`] : [];
      const request = [AGAIN, ...quoted, `${REMINDER}\n${session.question}`].join('\n\n');
      messages = session.followUp(fullText(latest), request, messages);
      const [parent, template] = [feedback ?? latest, AGAIN + FEEDBACK + REMINDER];
      latest = await session.generate({ stage: 'revise', parent, messages, template });
      session.accept(latest);
    }
    const times = count === 1 ? 'once more' : `${count} more times`;
    return { kind: 'revised', reason: `The model answered ${times}; its last reply stands.` };
  },
};

async function feedbackOn(session: Session, version: Stage): Promise<Stage | null> {
  const { feedback, maxTokens } = session.settings;
  if (feedback === 'none') return null;
  if (feedback === 'sql') return session.execute(version);
  // The critic sees the answer as someone else's work.
  const { verdict } = wordingOf(session.criticPrompt);
  const prompt = (question: string, answer: string): string =>
    `Question:\n${question}\n\nProposed answer:\n${answer}\n\n${verdict}`;
  return session.generate({
    stage: 'judge',
    parent: version,
    model: session.critic,
    messages: [{ role: 'user', content: prompt(session.question, fullText(version)) }],
    template: prompt('', ''),
    stopOnLoop: true,
    maxTokens: Math.min(JUDGE_TOKENS, maxTokens),
  });
}
