import type { Sampling } from '../../engine/model.ts';
import type { Session } from '../session.ts';
import { thinkingSampling } from '../settings.ts';
import type { Strategy } from '../strategy.ts';
import {
  answerAfter,
  outcomeOfThinking,
  ownMode,
  roomToThink,
  type Prompting,
  type ThinkingMode,
} from '../thinking.ts';
import { fullText, fullTokens, isComplete, type Stage } from '../trace.ts';

const WAIT = 'Wait,';
const MAX_WAITS = 16;

// If it is asked for its "final answer", a small model copies out all of its thinking.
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
    const max = Math.min(mostThinking, await roomToThink(session, mode.answering([])));
    if (max < 1) return session.writeDraft(given);

    const sampling = given ?? (own ? thinkingSampling(session.generator.info) : undefined);
    const budget = { min: Math.min(leastThinking, max), max };
    const thoughts = await thinkWithin(session, mode.thinking, budget, sampling);
    const [first] = thoughts;
    const isAnswer = thoughts.length === 1 && isComplete(first) && first.text.trim() !== '';
    if (!own && isAnswer && first.tokens.length <= maxTokens) {
      return session.adopt('draft', first, first.tokens);
    }
    return answerAfter(session, thoughts, mode.answering(thoughts), mode.markup);
  },
  async reflect(session) {
    const { leastThinking, mostThinking } = session.settings;
    const min = Math.min(leastThinking, mostThinking);
    return outcomeOfThinking(session, (thoughts) => explainThinking(thoughts, min));
  },
};

/** The plain reply is the thinking, and a further turn asks for the answer. */
function plainMode(session: Session): ThinkingMode {
  const { messages, question } = session;
  return {
    thinking: { messages },
    answering: (thoughts) => ({
      messages: session.followUp(
        thoughts.map(fullText).join('').trimEnd(),
        `${ANSWER_NOW}\n\n${question}`,
      ),
      template: ANSWER_NOW,
    }),
    markup: null,
  };
}

export function tokensThought(thoughts: readonly Stage[]): number {
  return thoughts.reduce((sum, thought) => sum + fullTokens(thought).length, 0);
}

/**
 * Budget forcing. Appends "Wait," whenever the model stops before `min` tokens, and cuts it off at
 * `max`. A last thought that adds nothing is in the trace but not in the result.
 */
async function thinkWithin(
  session: Session,
  prompting: Prompting,
  { min, max }: { min: number; max: number },
  sampling?: Sampling,
): Promise<Stage[]> {
  const step = { ...prompting, stage: 'think', sampling } as const;
  const thoughts = [await session.generate({ ...step, parent: null, maxTokens: max })];
  while (thoughts.length <= MAX_WAITS) {
    const [parent, spent] = [thoughts.at(-1)!, tokensThought(thoughts)];
    if (spent >= min || !isComplete(parent)) break;
    const soFar = thoughts.map(fullText).join('');
    const insert = soFar.endsWith('\n') ? WAIT : `\n\n${WAIT}`;
    const maxTokens = max - spent - (await session.generator.tokenize(insert)).length;
    if (maxTokens < 1) break;
    const after = (prompting.after ?? '') + soFar;
    const next = await session.generate({
      ...step,
      parent,
      after,
      insert,
      maxTokens,
      stopOnLoop: prompting.stopOnLoop ?? true,
    });
    if (soFar.includes(next.text.trim()) || soFar.includes(WAIT + next.text.split('\n')[0])) break;
    thoughts.push(next);
  }
  return thoughts;
}

/** Tells the user how the thinking budget was spent. */
export function explainThinking(thoughts: Stage[], min: number): string {
  const spent = tokensThought(thoughts);
  const waits = thoughts.filter(({ lead }) => lead.length > 0).length;
  const times = waits === 1 ? 'once' : `${waits} times`;
  const told = waits > 0 ? `, and was told "${WAIT}" ${times}` : '';
  const account = `The model thought for ${spent} tokens${told}.`;
  const ending = explainCutOff(thoughts.at(-1)!) ?? (spent < min ? 'It had no more to add.' : '');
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
