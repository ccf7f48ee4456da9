import type { Session } from '../session.ts';
import { thinkingSampling } from '../settings.ts';
import type { Strategy } from '../strategy.ts';
import { answerAfter, outcomeOfThinking, roomToThink, type Mode } from './thinking/answer.ts';
import { explainThinking, thinkWithin } from './thinking/budget-forcing.ts';
import { ownMode } from './thinking/own-mode.ts';
import { fullText, isWhole } from '../trace.ts';

// Asked for its "final answer", a small model copies out its thinking, second thoughts and all.
const ANSWER_NOW =
  'Those were your rough notes. Use what you concluded to write a clean, complete reply.';

export const wait: Strategy = {
  id: 'wait',
  label: 'Wait',
  description: 'Thinks for a set number of tokens, and is told "Wait," if it stops too soon.',
  uses: ['leastThinking', 'mostThinking'],
  async draft(session, given) {
    const { leastThinking, mostThinking, maxTokens } = session.settings;
    const own = session.generator.info.thinking ? await ownMode(session) : null;
    const mode = own ?? plainMode(session);
    const most = Math.min(mostThinking, await roomToThink(session, mode.answering([])));
    if (most < 1) return session.writeDraft(given);

    const sampling = given ?? (own ? thinkingSampling(session.generator.info) : undefined);
    const budget = { least: Math.min(leastThinking, most), most };
    const thoughts = await thinkWithin(session, mode.thinking, budget, sampling);
    const [first] = thoughts;
    const isAnswer = thoughts.length === 1 && isWhole(first) && first.text.trim() !== '';
    if (!own && isAnswer && first.tokens.length <= maxTokens) {
      return session.adopt('draft', first, first.tokens);
    }
    return answerAfter(session, thoughts, mode.answering(thoughts), mode.markup);
  },
  async reflect(session) {
    const { leastThinking, mostThinking } = session.settings;
    const least = Math.min(leastThinking, mostThinking);
    return outcomeOfThinking(session, (thoughts) => explainThinking(thoughts, least));
  },
};

/** The plain reply is the thinking, and a further turn asks for the answer. */
function plainMode({ messages, question }: Session): Mode {
  return {
    thinking: { messages, template: '' },
    answering: (thoughts) => ({
      messages: [
        ...messages,
        { role: 'assistant', content: thoughts.map(fullText).join('').trimEnd() },
        { role: 'user', content: `${ANSWER_NOW}\n\n${question}` },
      ],
      template: ANSWER_NOW,
    }),
    markup: null,
  };
}
