import type { Session } from '../session.ts';
import type { Strategy } from '../strategy.ts';
import { answerAfter, outcomeOfThinking, roomToThink, type Setting } from '../thinking/answer.ts';
import { explainThinking, thinkWithin } from '../thinking/budget-forcing.ts';
import type { Markup } from '../thinking/sections.ts';
import { fullText, isWhole } from '../trace.ts';

const [OPEN, CLOSE] = ['<think>', '</think>'];
// Asked for its "final answer", a small model copies out its thinking, second thoughts and all.
const ANSWER_NOW =
  'Those were your rough notes. Use what you concluded to write a clean, complete reply.';

/** Where a model thinks, and where it answers once it has. */
interface Mode {
  thinking: Setting;
  answering: (thought: string) => Setting;
  markup: Markup | null;
}

export const wait: Strategy = {
  id: 'wait',
  label: 'Wait',
  description: 'Thinks for a set number of tokens, and is told "Wait," if it stops too soon.',
  uses: ['leastThinking', 'mostThinking'],
  async draft(session, sampling) {
    const { leastThinking, mostThinking, maxTokens } = session.settings;
    const hasOwnMode = session.generator.info.thinking;
    const mode = hasOwnMode ? await ownMode(session) : plainMode(session);
    const most = Math.min(mostThinking, await roomToThink(session, mode.answering('')));
    if (most < 1) return session.writeDraft(sampling);

    const budget = { least: Math.min(leastThinking, most), most };
    const thoughts = await thinkWithin(session, mode.thinking, budget, sampling);
    const [first] = thoughts;
    const isAnswer = thoughts.length === 1 && isWhole(first) && first.text.trim() !== '';
    if (!hasOwnMode && isAnswer && first.tokens.length <= maxTokens) {
      return session.adopt('draft', first, first.tokens);
    }
    const setting = mode.answering(thoughts.map(fullText).join('').trimEnd());
    return answerAfter(session, thoughts, setting, mode.markup);
  },
  async reflect(session) {
    const { leastThinking, mostThinking } = session.settings;
    const least = Math.min(leastThinking, mostThinking);
    return outcomeOfThinking(session, (thoughts) => explainThinking(thoughts, least));
  },
};

async function ownMode({ generator, messages }: Session): Promise<Mode> {
  const rendered = await generator.render(messages, { thinking: true });
  const opening = rendered.trimEnd().endsWith(OPEN) ? '' : `${OPEN}\n`;
  const setting = { messages, template: '', thinking: true };
  return {
    thinking: { ...setting, after: opening, stop: [CLOSE] },
    answering: (thought) => ({ ...setting, after: `${opening}${thought}\n${CLOSE}\n\n` }),
    markup: { tags: ['think'], answerTag: null },
  };
}

/** The plain reply is the thinking, and a further turn asks for the answer. */
function plainMode({ messages, question }: Session): Mode {
  return {
    thinking: { messages, template: '' },
    answering: (thought) => ({
      messages: [
        ...messages,
        { role: 'assistant', content: thought },
        { role: 'user', content: `${ANSWER_NOW}\n\n${question}` },
      ],
      template: ANSWER_NOW,
    }),
    markup: null,
  };
}
