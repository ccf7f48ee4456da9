import { sum } from 'simple-statistics';
import { unlessTooLong } from '../../engine/fault.ts';
import type { LanguageModel } from '../../engine/model.ts';
import { remembering } from '../runs/call-cache.ts';
import { modelName } from '../runs/labels.ts';
import type { ModelChoice } from '../runs/run.ts';
import { ifdOf, lossOn, reverseIfdOf } from './difficulty.ts';
import {
  fingerprint,
  isHeldOut,
  type Difficulty,
  type Loss,
  type Measure,
  type Row,
} from './row.ts';
import { VIEWS } from './tally.ts';
import { workThrough, type Ending, type WorkRequest } from './work.ts';

interface Method<Value> {
  measure(model: LanguageModel, row: Row, text: string, stop: AbortSignal): Promise<Value>;
  find(row: Row, model: string): Measure<Value> | undefined;
  put(row: Row, measure: Measure<Value>): Row;
}

// Scoring reads whole texts at once, so more in flight would only hold up the chat.
const LANES = 2;

/** The rows whose revision was vouched for: all of them, or only those that exports left out. */
export function lossRows(rows: Row[], holdOut: boolean): Row[] {
  return rows.filter((row) => VIEWS.better.has(row) && (!holdOut || isHeldOut(row)));
}

/** Gives IFD and r-IFD to each revised row that these weights have not scored. */
export function scoreRows(rows: Row[], choice: ModelChoice, request: WorkRequest): Promise<Ending> {
  return measureRows(rows.filter(VIEWS.revised.has), choice, request, {
    measure: async (model, { prompt, improved }, text, stop): Promise<Difficulty> => ({
      ...(text === improved && { ifd: await ifdOf(model, prompt, text, stop) }),
      reverseIfd: await reverseIfdOf(model, prompt, text, stop),
    }),
    find: ({ scores }) => scores,
    put: (row, scores) => ({ ...row, scores }),
  });
}

/** Takes one model after another through the rows that it has not read. */
export async function measureLosses(
  rows: Row[],
  choices: ModelChoice[],
  request: WorkRequest,
): Promise<Ending> {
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
  request: WorkRequest,
  { measure, find, put }: Method<Value>,
): Promise<Ending> {
  const loaded = await request.loadModels(choice, null);
  const { weightsChecksum = '', precision } = loaded.generator.info;
  const [model, weights] = [modelName(choice), `${weightsChecksum}:${precision}`];
  const left = rows.filter((row) => {
    const found = find(row, model);
    return found?.model !== model || found.weights !== weights;
  });
  const perform = async (row: Row, signal: AbortSignal): Promise<Row> => {
    // Both answers need the loss of the bare instruction.
    const reader = remembering(loaded.generator);
    const read = (text: string): Promise<Value | null> =>
      unlessTooLong(measure(reader, row, text, signal));
    const [answer, improved] = [await read(row.answer), await read(row.improved!)];
    return put(row, { model, weights, of: fingerprint(row), answer, improved });
  };
  return workThrough({ choice, loaded, left, total: rows.length, lanes: LANES, perform }, request);
}

function lossesBy({ losses }: Row, name: string): Measure<Loss> | undefined {
  return losses?.find(({ model }) => model === name);
}

export interface LossSummary {
  /** The rows that every model has read in full. */
  n: number;
  /** Nats a token, over all the tokens of those rows. Empty if there are none. */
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
