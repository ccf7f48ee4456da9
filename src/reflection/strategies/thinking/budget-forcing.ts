import type { Sampling } from '../../../engine/model.ts';
import type { Session } from '../../session.ts';
import { fullText, fullTokens, isWhole, type Stage } from '../../trace.ts';
import type { Setting } from './answer.ts';

export const WAIT = 'Wait,';
const MOST_WAITS = 16;

export interface ThinkingBudget {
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
export async function thinkWithin(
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
