import { unlessTooLong } from '../engine/fault.ts';
import type { LanguageModel, Message, RenderOptions } from '../engine/model.ts';

/** The most tokens that a reply may write. */
export interface ReplyLimits {
  maxTokens: number;
  /** Absent where the model does not think. */
  thinkTokens?: number;
}

/** For the check's findings, which a revision reads after the draft. */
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

/** In tokens; Infinity for a text that is too long to be counted. */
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
  /** The conversation without its system prompt, ending with the person's turn. */
  turns: readonly Message[];
  /** How many of them the reply before this one left out. */
  leftOut: number;
  /** All that the model reads with these turns: the system prompt, lessons and passages too. */
  promptOf: (turns: readonly Message[]) => Message[];
}

/**
 * How many of the oldest turns to leave out. Each move of the cut makes the model read its whole
 * prompt again, so the cut stays while the prompt fits, and then frees half of the room for turns.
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
