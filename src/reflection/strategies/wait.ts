import type { Sampling } from '../../engine/model.ts';
import type { Session } from '../session.ts';
import { thinkingSampling } from '../settings.ts';
import type { Strategy } from '../strategy.ts';
import {
  answerAfter,
  outcomeOfThinking,
  ownMode,
  roomToThink,
  type Mode,
  type Setting,
} from '../thinking.ts';
import { fullText, fullTokens, isWhole, type Stage } from '../trace.ts';

const WAIT = 'Wait,';
const MOST_WAITS = 16;

interface ThinkingBudget {
  least: number;
  most: number;
}

export function tokensThought(thoughts: readonly Stage[]): number {
  return thoughts.reduce((sum, thought) => sum + fullTokens(thought).length, 0);
}

/**
 * Thinks until `least` tokens are spent, saying "Wait," whenever the model would stop sooner, and
 * never past `most`. A last thought that brought nothing new is in the trace but not in the result.
 */
async function thinkWithin(
  session: Session,
  setting: Setting,
  { least, most }: ThinkingBudget,
  sampling?: Sampling,
): Promise<Stage[]> {
  const model = session.generator;
  const step = { ...setting, stage: 'think', model, sampling } as const;
  const thoughts = [await session.generate({ ...step, parent: null, maxTokens: most })];
  while (thoughts.length <= MOST_WAITS) {
    const [parent, spent] = [thoughts.at(-1)!, tokensThought(thoughts)];
    if (spent >= least || !isWhole(parent)) break;
    const soFar = thoughts.map(fullText).join('');
    const insert = soFar.endsWith('\n') ? WAIT : `\n\n${WAIT}`;
    const maxTokens = most - spent - (await model.tokenize(insert)).length;
    if (maxTokens < 1) break;
    const after = (setting.after ?? '') + soFar;
    const next = await session.generate({
      ...step,
      parent,
      after,
      insert,
      maxTokens,
      stopOnLoop: setting.stopOnLoop ?? true,
    });
    if (soFar.includes(next.text.trim()) || soFar.includes(WAIT + next.text.split('\n')[0])) break;
    thoughts.push(next);
  }
  return thoughts;
}

/** What became of the budget, in plain words. */
export function explainThinking(thoughts: Stage[], least: number): string {
  const spent = tokensThought(thoughts);
  const waits = thoughts.filter(({ lead }) => lead.length > 0).length;
  const times = waits === 1 ? 'once' : `${waits} times`;
  const told = waits > 0 ? `, and was told "${WAIT}" ${times}` : '';
  const account = `The model thought for ${spent} tokens${told}.`;
  const ending = explainCutOff(thoughts.at(-1)!) ?? (spent < least ? 'It had no more to add.' : '');
  return `${account} ${ending}`.trim();
}

/** Null for thinking that the model ended by itself. */
export function explainCutOff({ endReason }: Stage): string | null {
  if (endReason === 'token-limit')
    return 'Thinking reached its limit, and the model was made to answer.';
  return endReason === 'loop'
    ? 'Thinking began to repeat itself, and the model was made to answer.'
    : null;
}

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
