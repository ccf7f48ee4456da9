import { sum } from 'simple-statistics';
import { checksum } from '../../../engine/checksum.ts';
import { Fault } from '../../../engine/fault.ts';
import type { Generation, LanguageModel, Message } from '../../../engine/model.ts';
import { fullText, isWhole, type Trace } from '../../../reflection/trace.ts';
import { pairOf, SIDES, type Comparison, type Judgement } from './judgement.ts';
import type { Reading, Side } from './judgement.ts';

export interface Contest extends Record<Side, string> {
  /** The conversation, ending with the question. */
  messages: Message[];
}

const LETTERS = [' A', ' B'];
// A small model seldom keeps to a form that it is asked for, so its reply is begun for it.
const OPENING = 'The better answer is Answer';
const BECAUSE = ', because';
const REASON_TOKENS = 48;
const SPARE_TOKENS = 16;

const judgePrompt = (earlier: string, question: string, a: string, b: string): string =>
  `${earlier}Question:\n${question}\n\nAnswer A:\n${a}\n\nAnswer B:\n${b}\n\n` +
  'Which answer is better, A or B? The better one is correct and does what was asked. ' +
  'Name it, and give your reason in one sentence.';

/** Has the judge compare a reply's draft with the revision that stands or is on offer. */
export async function judgeTrace(
  judge: LanguageModel,
  trace: Trace,
  messages: Message[],
  signal?: AbortSignal,
): Promise<Judgement> {
  const pair = pairOf(trace);
  const [draft, revision] = SIDES.map((side) => (pair ? fullText(pair[side]) : ''));
  return {
    ...(await compare(judge, { messages, draft, revision }, signal)),
    traceId: trace.id,
    draftId: pair?.draft.id ?? '',
    revisionId: pair?.revision.id ?? '',
    judge: judge.info,
    templateChecksum: checksum(judgePrompt('', '', '', '') + OPENING),
    judgedAt: Date.now(),
  };
}

/** Both orders, as background work. The judge is not told which answer is the revision. */
export async function compare(
  judge: LanguageModel,
  contest: Contest,
  signal?: AbortSignal,
): Promise<Comparison> {
  if (contest.draft.trim() === contest.revision.trim()) return { readings: [], obstacle: 'same' };
  for (const earlier of new Set([turnBefore(contest.messages), ''])) {
    const prompts = await Promise.all(
      SIDES.map((first) => promptFor(judge, contest, first, earlier)),
    );
    const { length } = await judge.tokenize(prompts[0]);
    if (length + REASON_TOKENS + SPARE_TOKENS > judge.info.contextLength) continue;
    const readings: Reading[] = [];
    for (const [at, first] of SIDES.entries()) {
      readings.push(await read(judge, prompts[at], first, signal));
    }
    return { readings, obstacle: null };
  }
  return { readings: [], obstacle: 'too-long' };
}

/** "Make it shorter" cannot be judged without the exchange that it follows. */
function turnBefore(messages: Message[]): string {
  const turns = messages.filter(({ role }) => role !== 'system').slice(-3, -1);
  return turns.map(({ role, content }) => `Earlier, the ${role} said:\n${content}\n\n`).join('');
}

async function promptFor(
  judge: LanguageModel,
  { messages, draft, revision }: Contest,
  first: Side,
  earlier: string,
): Promise<string> {
  const [a, b] = first === 'draft' ? [draft, revision] : [revision, draft];
  const content = judgePrompt(earlier, messages.at(-1)?.content ?? '', a.trim(), b.trim());
  return (await judge.render([{ role: 'user', content }], { fixedDate: true })) + OPENING;
}

async function read(
  judge: LanguageModel,
  prompt: string,
  first: Side,
  signal?: AbortSignal,
): Promise<Reading> {
  const write = async (text: string, maxTokens: number): Promise<Generation> => {
    const stop = ['\n\n', ...(judge.info.chatStops ?? [])];
    const request = { prompt: await judge.tokenize(text), maxTokens, stop, stopOnLoop: true };
    const [written] = await judge.generate({ ...request, background: true }, undefined, signal);
    if (written.finishReason === 'stopped') throw new Fault('cancelled', 'Judging was paused.');
    return written;
  };
  const likeliest = (await write(prompt, 1)).tokens.at(0)?.alternatives ?? [];
  // Scoring cannot give way to chat, but the prompt is in the cache by now, so it costs one token.
  const logprobOf = async (letter: string): Promise<number> =>
    likeliest.find(({ text }) => text === letter)?.logprob ??
    sum((await judge.score(prompt, letter, signal)).tokens.map(({ logprob }) => logprob));
  const [a, b] = [await logprobOf(LETTERS[0]), await logprobOf(LETTERS[1])];
  const choice = LETTERS[a >= b ? 0 : 1] + BECAUSE;
  const { text, finishReason } = await write(prompt + choice, REASON_TOKENS);
  const ending = isWhole({ endReason: finishReason }) ? '' : '…';
  return {
    first,
    winner: a >= b === (first === 'draft') ? 'draft' : 'revision',
    revisionChance: 1 / (1 + Math.exp(first === 'draft' ? a - b : b - a)),
    reason: `Answer${choice}${text.trimEnd()}${ending}`,
  };
}
