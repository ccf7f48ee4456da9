import { unlessTooLong } from '../engine/fault.ts';
import type { LanguageModel, Message, RenderOptions } from '../engine/model.ts';

export interface ReplyLimits {
  maxTokens: number;
  /** Absent where the model does not think. */
  thinkTokens?: number;
}

/** Room for the findings, which a revision reads after the draft. */
const FEEDBACK_TOKENS = 200;

/** The longest prompt that leaves room for the answer, and for thinking or a revision. */
export function roomForPrompt({ info }: LanguageModel, limits: ReplyLimits): number {
  const { maxTokens, thinkTokens = 0 } = limits;
  const reply = maxTokens + Math.max(thinkTokens, maxTokens + FEEDBACK_TOKENS);
  return info.contextLength - Math.min(reply, info.contextLength / 2);
}

/** The longest prompt that leaves room for some answer. */
export function maxPromptTokens({ info }: LanguageModel, { maxTokens }: ReplyLimits): number {
  return info.contextLength - Math.min(maxTokens, info.contextLength / 4);
}

/** The length in tokens, or Infinity for a text that is too long to tokenise. */
export async function promptLength(
  model: LanguageModel,
  messages: Message[],
  options?: RenderOptions,
): Promise<number> {
  const ids = await unlessTooLong(model.tokenize(await model.render(messages, options)));
  return ids?.length ?? Infinity;
}

interface Fitting {
  model: LanguageModel;
  limits: ReplyLimits;
  /** The conversation without its system prompt, ending with the user's turn. */
  turns: readonly Message[];
  /** How many turns the previous reply left out. */
  leftOut: number;
  /** The whole prompt for these turns, with the system prompt, memories and passages. */
  promptOf: (turns: readonly Message[]) => Message[];
}

/**
 * How many of the oldest turns to leave out. Moving the cut invalidates the prefix cache, so the
 * cut stays while the prompt fits, and then frees half of the room for turns.
 */
export async function turnsToLeaveOut(fitting: Fitting): Promise<number> {
  const { model, limits, turns, leftOut, promptOf } = fitting;
  const thinking = limits.thinkTokens !== undefined;
  const lengthFrom = (start: number): Promise<number> =>
    promptLength(model, promptOf(turns.slice(start)), { thinking });
  const room = roomForPrompt(model, limits);
  if ((await lengthFrom(leftOut)) <= room) return leftOut;

  const question = turns.length - 1;
  const [alone, max] = [await lengthFrom(question), maxPromptTokens(model, limits)];
  // No cut would help, and the chat should go on from where it was.
  if (alone >= model.info.contextLength) return leftOut;

  const starts = turns.flatMap(({ role }, at) => (role === 'user' && at >= leftOut ? at : []));
  const target = (alone + room) / 2;
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((await lengthFrom(starts[middle])) <= target) high = middle;
    else low = middle + 1;
  }
  if (starts[low] < question) return starts[low];
  // A follow-up means little without the exchange before it, which is worth a shorter reply.
  const previous = starts.at(-2);
  return previous !== undefined && (await lengthFrom(previous)) <= max ? previous : question;
}
