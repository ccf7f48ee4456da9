import { sum } from 'simple-statistics';
import { unlessTooLong } from '../../engine/fault.ts';
import type { LanguageModel, Message, Token } from '../../engine/model.ts';
import { splitBase } from '../../engine/spec.ts';
import { withMemoryCache } from '../runs/model-wrappers.ts';
import { modelName } from '../runs/labels.ts';
import type { ModelChoice } from '../runs/run.ts';
import { runRowJob, type JobEnding, type JobRequest } from './job.ts';
import {
  fingerprint,
  instructionOf,
  isHeldOut,
  ROW_VIEWS,
  type Difficulty,
  type Loss,
  type Measure,
  type Row,
} from './row.ts';

const GUESS = 'Here is an answer. Guess the instruction that it was written for.';
// Models with one of these start tokens need it before a bare text. Others have none.
const START_TOKEN = /^(?:<s>|<bos>|<\|begin_of_text\|>)/;

interface Method<Value> {
  measure(model: LanguageModel, row: Row, text: string, stop: AbortSignal): Promise<Value>;
  find(row: Row, model: string): Measure<Value> | undefined;
  put(row: Row, measure: Measure<Value>): Row;
}

// Scoring reads whole texts at once, so more in flight would only hold up the chat.
const LANES = 2;

/** How many revised rows have no scores from this model. */
export function countUnscored(rows: Row[], choice: ModelChoice): number {
  const name = modelName(choice);
  return rows.filter((row) => ROW_VIEWS.revised.has(row) && row.scores?.model !== name).length;
}

/**
 * An adapter's base model, on the same device and at the same precision, so that only the training
 * differs. It is null for a full fine-tune, which names no base.
 */
export function baseOf(adapter: ModelChoice): ModelChoice | null {
  const [, base] = splitBase(adapter.revision);
  if (base === null) return null;
  const at = base.lastIndexOf('@');
  return { ...adapter, id: base.slice(0, at), revision: base.slice(at + 1) };
}

/** The rows whose revision is known to be better: all of them, or only the held-out ones. */
export function lossRows(rows: Row[], holdOut: boolean): Row[] {
  return rows.filter((row) => ROW_VIEWS.better.has(row) && (!holdOut || isHeldOut(row)));
}

/** Gives IFD and r-IFD to each revised row that these weights have not scored. */
export function scoreRows(
  rows: Row[],
  choice: ModelChoice,
  request: JobRequest,
): Promise<JobEnding> {
  return measureRows(rows.filter(ROW_VIEWS.revised.has), choice, request, {
    measure: async (model, { prompt, improved }, text, stop): Promise<Difficulty> => ({
      ...(text === improved && { ifd: await ifdOf(model, prompt, text, stop) }),
      reverseIfd: await reverseIfdOf(model, prompt, text, stop),
    }),
    find: ({ scores }) => scores,
    put: (row, scores) => ({ ...row, scores }),
  });
}

/** Measures each model's loss in turn, on the rows that it has not measured. */
export async function measureLosses(
  rows: Row[],
  choices: ModelChoice[],
  request: JobRequest,
): Promise<JobEnding> {
  const latest = new Map(rows.map((row) => [row.id, row]));
  for (const choice of choices) {
    const ending = await measureRows([...latest.values()], choice, request, {
      measure: (model, { prompt }, text, stop) => lossOn(model, prompt, text, stop),
      find: lossesBy,
      put(row, measure) {
        const others = row.losses?.filter(({ model }) => model !== measure.model) ?? [];
        latest.set(row.id, { ...row, losses: [...others, measure] });
        return latest.get(row.id)!;
      },
    });
    if (ending === 'paused') return ending;
  }
  return 'finished';
}

async function measureRows<Value>(
  rows: Row[],
  choice: ModelChoice,
  request: JobRequest,
  { measure, find, put }: Method<Value>,
): Promise<JobEnding> {
  const loaded = await request.loadModels(choice, null);
  const { weightsChecksum = '', precision } = loaded.generator.info;
  const [model, weights] = [modelName(choice), `${weightsChecksum}:${precision}`];
  const left = rows.filter((row) => {
    const found = find(row, model);
    return found?.model !== model || found.weights !== weights;
  });
  const perform = async (row: Row, signal: AbortSignal): Promise<Row> => {
    // Both answers need the loss of the bare instruction, so calls are memoised.
    const reader = withMemoryCache(loaded.generator);
    const read = (text: string): Promise<Value | null> =>
      unlessTooLong(measure(reader, row, text, signal));
    const [answer, improved] = [await read(row.answer), await read(row.improved!)];
    return put(row, { model, weights, of: fingerprint(row), answer, improved });
  };
  return runRowJob({ choice, loaded, left, total: rows.length, lanes: LANES, perform }, request);
}

function lossesBy({ losses }: Row, name: string): Measure<Loss> | undefined {
  return losses?.find(({ model }) => model === name);
}

interface LossSummary {
  /** The number of rows that fit every model's context window. */
  n: number;
  /** The mean loss in nats per token over those rows. Empty if there are none. */
  models: { model: string; original: number; revised: number }[];
}

export function summariseLosses(rows: Row[], choices: ModelChoice[]): LossSummary {
  const names = choices.map(modelName);
  const shared = rows
    .map((row) => names.map((name) => lossesBy(row, name)))
    .filter((measures) => measures.every((one) => one?.answer?.tokens && one.improved?.tokens));
  const mean = (losses: Loss[]): number =>
    sum(losses.map(({ nats }) => nats)) / sum(losses.map(({ tokens }) => tokens));
  return {
    n: shared.length,
    models: (shared.length > 0 ? names : []).map((model, at) => ({
      model,
      original: mean(shared.map((measures) => measures[at]!.answer!)),
      revised: mean(shared.map((measures) => measures[at]!.improved!)),
    })),
  };
}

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

/** Instruction-following difficulty: ppl(answer | prompt) / ppl(answer). */
export function ifdOf(
  model: LanguageModel,
  prompt: Message[],
  answer: string,
  signal?: AbortSignal,
): Promise<number | null> {
  return perplexityRatio(model, prompt, answer, signal);
}

/**
 * Reversed IFD: ppl(instruction | answer) / ppl(instruction), with the answer in a request to
 * guess.
 */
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
