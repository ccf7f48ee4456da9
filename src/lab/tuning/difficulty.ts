import { sum } from 'simple-statistics';
import type { LanguageModel, Message, Token } from '../../engine/model.ts';
import { instructionOf, type Loss, type Row } from './row.ts';

const GUESS = 'Here is an answer. Guess the instruction that it was written for.';
// These families are lost without their start token. Others have none.
const START_TOKEN = /^(?:<s>|<bos>|<\|begin_of_text\|>)/;

/** The model's loss on `text` as its reply to `prompt`. */
export async function lossOn(
  model: LanguageModel,
  prompt: Message[],
  text: string,
  signal?: AbortSignal,
): Promise<Loss> {
  const { tokens } = await model.score(await model.render(prompt), text, signal);
  return { nats: natsOf(tokens), tokens: tokens.length };
}

/** ppl(answer | prompt) / ppl(answer). */
export function ifdOf(
  model: LanguageModel,
  prompt: Message[],
  answer: string,
  signal?: AbortSignal,
): Promise<number | null> {
  return perplexityRatio(model, prompt, answer, signal);
}

/** ppl(instruction | answer) / ppl(instruction), with the answer in a request to guess. */
export function reverseIfdOf(
  model: LanguageModel,
  prompt: Message[],
  answer: string,
  signal?: AbortSignal,
): Promise<number | null> {
  const guessing: Message[] = [{ role: 'user', content: `${GUESS}\n\n${answer}` }];
  return perplexityRatio(model, guessing, instructionOf({ prompt }), signal);
}

/** Nothing predicts the first token of a bare text, so neither pass counts it. */
async function perplexityRatio(
  model: LanguageModel,
  context: Message[],
  text: string,
  signal?: AbortSignal,
): Promise<number | null> {
  const [first, ...rest] = await model.tokenize(text);
  if (rest.length === 0) return null;
  const rendered = await model.render(context);
  const natsAfter = async (prefix: string): Promise<number> =>
    natsOf((await model.score([...(await model.tokenize(prefix)), first], rest, signal)).tokens);
  const given = await natsAfter(rendered);
  const alone = await natsAfter(START_TOKEN.exec(rendered)?.[0] ?? '');
  return Math.exp((given - alone) / rest.length);
}

function natsOf(tokens: Token[]): number {
  return -sum(tokens.map(({ logprob }) => logprob));
}

export const SELECTIONS = {
  selected: 'Selected',
  unrevised: 'No revision to score',
  unscored: 'Not scored yet',
  unscorable: 'Too short or too long to score',
  'no-fall': 'r-IFD did not fall',
  'above-one': 'A score is 1 or more',
};
export type Selection = keyof typeof SELECTIONS;

/**
 * The rule of Selective Reflection-Tuning (Li and others, 2024): a rewritten answer is accepted if
 * its r-IFD falls, and the pair is kept if its IFD and r-IFD are both below 1.
 */
export function selectionOf({ improved, scores }: Row): Selection {
  if (improved === null) return 'unrevised';
  if (!scores) return 'unscored';
  const before = scores.answer?.reverseIfd ?? null;
  const { ifd = null, reverseIfd = null } = scores.improved ?? {};
  if (before === null || ifd === null || reverseIfd === null) return 'unscorable';
  if (reverseIfd >= before) return 'no-fall';
  return ifd < 1 && reverseIfd < 1 ? 'selected' : 'above-one';
}
