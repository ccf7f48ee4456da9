import * as v from 'valibot';
import {
  EXPERIMENT_FORMAT,
  type Experiment,
  type FinishedItem,
  type ItemResult,
} from '../../lab/experiment/experiment.ts';
import { sha256Hex } from '../../reflection/checksum.ts';
import { Fault, messageOf } from '../../reflection/fault.ts';
import { ExperimentSchema, FinishedItemSchema } from './experiment-schema.ts';

// A run folder holds the plan, and one file for each finished item. A file appears whole or not at
// all and is named after its item, so a crash can neither lose an item nor count one twice.
export const EXPERIMENT_FILE = 'experiment.json';
export const ITEMS_FOLDER = 'items';

/** No file of a run folder may be larger. */
export const MOST_RUN_FILE_BYTES = 500e6;

export function itemFileName({ model, itemId }: Pick<ItemResult, 'model' | 'itemId'>): string {
  // An id from a person's file is no safe file name.
  return `${model}-${sha256Hex(itemId).slice(0, 16)}.json`;
}

export function isItemFileName(name: string): boolean {
  return /^\d+-[0-9a-f]{16}\.json$/.test(name);
}

export function parseExperiment(text: string): Experiment {
  const advice = 'Choose a folder that "second-thought run --out" wrote, or start a new one.';
  const value = parseJson(text, EXPERIMENT_FILE, advice);
  if (v.is(v.object({ format: v.pipe(v.number(), v.gtValue(EXPERIMENT_FORMAT)) }), value)) {
    throw new Fault(
      'bad-input',
      `${EXPERIMENT_FILE} was written by a newer Second Thought (format ${value.format}). Update to open it.`,
    );
  }
  return validated(ExperimentSchema, value, EXPERIMENT_FILE, advice);
}

/** Returns a reader of this experiment's item files. */
export function itemParser(experiment: Experiment): (name: string, text: string) => FinishedItem {
  const advice = 'Delete that file, and the item will run again.';
  const itemIds = new Set(experiment.items.map(({ id }) => id));
  return (name, text) => {
    const path = `${ITEMS_FOLDER}/${name}`;
    const finished = validated(FinishedItemSchema, parseJson(text, path, advice), path, advice);
    const { result, traces } = finished;
    const belongs =
      name === itemFileName(result) &&
      itemIds.has(result.itemId) &&
      result.model < experiment.models.length &&
      result.arms.length === experiment.arms.length &&
      result.arms.every(({ traceId }, arm) => traceId === traces[arm]?.id) &&
      traces.every(({ id }) => id.startsWith(`${experiment.id}:`));
    if (belongs) return finished;
    throw new Fault('bad-input', `${path} does not belong to this experiment. ${advice}`);
  };
}

function parseJson(text: string, name: string, advice: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Fault('bad-input', `${name} is damaged (${messageOf(error)}). ${advice}`);
  }
}

function validated<T>(
  schema: v.GenericSchema<unknown, T>,
  value: unknown,
  name: string,
  advice: string,
): T {
  const parsed = v.safeParse(schema, value, { abortEarly: true });
  if (parsed.success) return parsed.output;
  const place = v.getDotPath(parsed.issues[0]) ?? 'the top';
  throw new Fault(
    'bad-input',
    `${name} is damaged (a wrong or missing value at ${place}). ${advice}`,
  );
}
