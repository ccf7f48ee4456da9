import { sum } from 'simple-statistics';
import { requireFeature, supports } from '../../engine/external/openai/reference.ts';
import { checksum } from '../../engine/checksum.ts';
import { Fault } from '../../engine/fault.ts';
import type { Generation, LanguageModel, Message, ModelInfo } from '../../engine/model.ts';
import {
  fullText,
  isComplete,
  offeredIn,
  versionsOf,
  type OutcomeKind,
  type Stage,
  type Trace,
} from '../../reflection/trace.ts';
import { wilsonInterval, type Interval } from '../statistics.ts';

export const SIDES = ['draft', 'revision'] as const;
export type Side = (typeof SIDES)[number];

/** The judge's verdict on the two answers in one order. */
export interface Reading {
  first: Side;
  winner: Side;
  /** The probability that the revision wins, from the logits of the two letters. */
  revisionChance: number;
  reason: string;
}

export const OBSTACLES = ['same', 'too-long'] as const;

export interface Comparison {
  /** One reading for each order, or none if there was an obstacle. */
  readings: Reading[];
  obstacle: (typeof OBSTACLES)[number] | null;
}

export interface Judgement extends Comparison {
  traceId: string;
  draftId: string;
  revisionId: string;
  judge: ModelInfo;
  templateChecksum: string;
  judgedAt: number;
}

/** The side that won in both orders. A judge that follows the order has no verdict. */
export function verdictOf({ readings }: Comparison): Side | null {
  return readings.length === 2 && readings[0].winner === readings[1].winner
    ? readings[0].winner
    : null;
}

/** Whether a reply ended with a revision as its answer, or beside it. */
export function hasRevision(outcome: OutcomeKind | undefined): boolean {
  return outcome === 'repaired' || outcome === 'revised' || outcome === 'offered';
}

function pairOf(trace: Trace): Record<Side, Stage> | null {
  const [draft, ...revisions] = versionsOf(trace);
  const revision = offeredIn(trace) ?? revisions.find(({ id }) => id === trace.answerId);
  return revision && hasRevision(trace.outcome?.kind) ? { draft, revision } : null;
}

interface AnswerPair extends Record<Side, string> {
  /** The conversation, ending with the question. */
  messages: Message[];
}

const LETTERS = [' A', ' B'];
// A small model seldom keeps to a requested format, so its reply is prefilled.
const PREFILL = 'The better answer is Answer';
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
    templateChecksum: checksum(judgePrompt('', '', '', '') + PREFILL),
    judgedAt: Date.now(),
  };
}

/**
 * Judges both orders, at background priority. The judge is not told which answer is the revision.
 */
export async function compare(
  judge: LanguageModel,
  pair: AnswerPair,
  signal?: AbortSignal,
): Promise<Comparison> {
  if (pair.draft.trim() === pair.revision.trim()) return { readings: [], obstacle: 'same' };
  for (const earlier of new Set([turnBefore(pair.messages), ''])) {
    const prompts = await Promise.all(SIDES.map((first) => promptFor(judge, pair, first, earlier)));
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
  { messages, draft, revision }: AnswerPair,
  first: Side,
  earlier: string,
): Promise<string> {
  const [a, b] = first === 'draft' ? [draft, revision] : [revision, draft];
  const content = judgePrompt(earlier, messages.at(-1)?.content ?? '', a.trim(), b.trim());
  return (await judge.render([{ role: 'user', content }], { fixedDate: true })) + PREFILL;
}

async function read(
  judge: LanguageModel,
  prompt: string,
  first: Side,
  signal?: AbortSignal,
): Promise<Reading> {
  for (const feature of ['logprobs', 'prefill'] as const) {
    requireFeature(judge.info, feature, 'A judge needs that, so choose another critic.');
  }
  const write = async (text: string, maxTokens: number): Promise<Generation> => {
    const stop = ['\n\n', ...(judge.info.chatStops ?? [])];
    const request = { prompt: text, maxTokens, stop, stopOnLoop: true };
    const [written] = await judge.generate({ ...request, background: true }, undefined, signal);
    if (written.finishReason === 'stopped') throw new Fault('cancelled', 'Judging was paused.');
    return written;
  };
  const likeliest = (await write(prompt, 1)).tokens.at(0)?.alternatives ?? [];
  // Scoring has no background priority, but the prompt is cached by now, so it costs one token.
  const logprobOf = async (letter: string): Promise<number> =>
    likeliest.find(({ text }) => text === letter)?.logprob ??
    (supports(judge.info, 'scoring')
      ? sum((await judge.score(prompt, letter, signal)).tokens.map(({ logprob }) => logprob))
      : // A letter that a server does not list is no likelier than the last token that it does.
        Math.min(0, ...likeliest.map(({ logprob }) => logprob)));
  const [a, b] = [await logprobOf(LETTERS[0]), await logprobOf(LETTERS[1])];
  const choice = LETTERS[a >= b ? 0 : 1] + BECAUSE;
  const { text, finishReason } = await write(prompt + choice, REASON_TOKENS);
  const ending = isComplete({ endReason: finishReason }) ? '' : '…';
  return {
    first,
    winner: a >= b === (first === 'draft') ? 'draft' : 'revision',
    revisionChance: 1 / (1 + Math.exp(first === 'draft' ? a - b : b - a)),
    reason: `Answer${choice}${text.trimEnd()}${ending}`,
  };
}

interface RatedVersion {
  traceId: string;
  stageId: string;
  thumb: 'up' | 'down';
}

export interface Agreement extends Interval {
  /** The ids of the pairs on which the two agreed, and of all that could be compared. */
  agreed: string[];
  compared: string[];
  /** The share that guessing would give. */
  chance: number;
  standing: 'too-few' | 'below' | 'at' | 'above';
}

/** Fewer pairs cannot show even a good judge to be better than chance. */
const MIN_PAIRS = 10;

type JudgedPair = Comparison & Pick<Judgement, 'traceId'>;

/** How often the same answer wins in both orders. A coin manages half, and a fixed letter none. */
export function selfAgreement(rows: JudgedPair[]): Agreement {
  const read = rows.filter(({ readings }) => readings.length > 0);
  return agreementOf(read.filter(verdictOf), read, 0.5);
}

/**
 * How often the verdict is the side that another rater preferred. Two raters who both favour
 * revisions often agree by that alone, so chance agreement is computed as in Cohen's kappa.
 */
export function agreementWith<R extends JudgedPair>(
  rows: R[],
  preferred: (row: R) => Side | null,
): Agreement {
  const both = rows.filter((row) => verdictOf(row) && preferred(row));
  const [judge, other] = [verdictOf, preferred].map(
    (sideOf) => both.filter((row) => sideOf(row) === 'revision').length / both.length,
  );
  const chance = both.length > 0 ? judge * other + (1 - judge) * (1 - other) : 0.5;
  const agreed = both.filter((row) => verdictOf(row) === preferred(row));
  return agreementOf(agreed, both, chance);
}

/** Prefers the side with the better thumb. An unrated version ranks between up and down. */
export function preferenceBy(thumbs: RatedVersion[]): (judgement: Judgement) => Side | null {
  const scores = new Map(
    thumbs.map(({ traceId, stageId, thumb }) => [`${traceId} ${stageId}`, thumb === 'up' ? 1 : -1]),
  );
  return ({ traceId, draftId, revisionId }) => {
    const [draft, revision] = [draftId, revisionId].map(
      (id) => scores.get(`${traceId} ${id}`) ?? 0,
    );
    if (draft === revision) return null;
    return draft > revision ? 'draft' : 'revision';
  };
}

/** The share of all readings in which the answer that came first won. */
export function firstPositionRate(rows: Comparison[]): number {
  const readings = rows.flatMap((row) => row.readings);
  return readings.filter(({ first, winner }) => first === winner).length / readings.length;
}

/** Says in plain words whether the verdicts can be trusted. */
export function describeTrust(itself: Agreement, thumbs: Agreement, firstShare: number): string {
  switch (itself.standing) {
    case 'too-few':
      return `Too few replies are judged to tell this judge from chance. It takes ${MIN_PAIRS} at least.`;
    case 'below': {
      const place = firstShare >= 0.5 ? 'first' : 'second';
      return `Do not trust this judge. It goes by the order and not by the answers: it leans to the one that comes ${place}.`;
    }
    case 'at':
      return 'Do not trust this judge yet. It is at chance: when the answers swap places, a coin would keep its pick about as often.';
  }
  const steady = 'This judge keeps its pick when the answers swap places';
  return {
    'too-few': `${steady}, but it may be steadily wrong. Give thumbs to ${MIN_PAIRS} or more of these replies to find out.`,
    below: `${steady}, but it agrees with your thumbs less than guessing would. Do not trust it.`,
    at: `${steady}, but against your thumbs it is at chance. Do not trust it yet.`,
    above: `${steady}, and agrees with your thumbs more often than chance.`,
  }[thumbs.standing];
}

function agreementOf(agreed: JudgedPair[], compared: JudgedPair[], chance: number): Agreement {
  const { length } = compared;
  const { low, high } = length > 0 ? wilsonInterval(agreed.length, length) : { low: 0, high: 1 };
  const place = low > chance ? 'above' : high < chance ? 'below' : 'at';
  return {
    agreed: agreed.map(({ traceId }) => traceId),
    compared: compared.map(({ traceId }) => traceId),
    low,
    high,
    chance,
    standing: length < MIN_PAIRS ? 'too-few' : place,
  };
}
