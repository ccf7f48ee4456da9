import * as v from 'valibot';
import { sha256Hex } from '../../engine/checksum.ts';
import { Fault, messageOf } from '../../engine/fault.ts';
import { DEVICES, PRECISIONS } from '../../engine/model.ts';
import type { Finished, RunPlan } from './run.ts';
import { count, ModelInfoSchema } from './trace-schema.ts';

export const ITEMS_FOLDER = 'items';

/** No file of a run folder may be larger. */
export const MOST_RUN_FILE_BYTES = 500e6;

export type ItemParser<T> = (name: string, text: string) => T;

export function itemFileName({ model, itemId }: Finished['result']): string {
  // An id from a person's file is no safe file name.
  return `${model}-${sha256Hex(itemId).slice(0, 16)}.json`;
}

export function isItemFileName(name: string): boolean {
  return /^\d+-[0-9a-f]{16}\.json$/.test(name);
}

/** Reads the file `name`, which `command` writes in the format `newest`. */
export function parsePlan<T>(
  text: string,
  name: string,
  command: string,
  newest: number,
  schema: v.GenericSchema<unknown, T>,
): T {
  const advice = `Choose a folder that "second-thought ${command} --out" wrote, or start a new one.`;
  const value = parseJson(text, name, advice);
  if (v.is(v.object({ format: v.pipe(v.number(), v.gtValue(newest)) }), value)) {
    throw new Fault(
      'bad-input',
      `${name} was written by a newer Second Thought (format ${value.format}). Update to open it.`,
    );
  }
  return validated(schema, value, name, advice);
}

/** `fits` checks what is particular to one kind of plan. */
export function parserOfItems<T extends Finished>(
  plan: RunPlan,
  noun: string,
  schema: v.GenericSchema<unknown, T>,
  fits: (finished: T) => boolean,
): ItemParser<T> {
  const advice = 'Delete that file, and the item will run again.';
  const itemIds = new Set(plan.items.map(({ id }) => id));
  return (name, text) => {
    const path = `${ITEMS_FOLDER}/${name}`;
    const finished = validated(schema, parseJson(text, path, advice), path, advice);
    const { result, traces } = finished;
    const belongs =
      name === itemFileName(result) &&
      itemIds.has(result.itemId) &&
      result.model < plan.models.length &&
      traces.every(({ id }) => id.startsWith(`${plan.id}:`)) &&
      fits(finished);
    if (belongs) return finished;
    throw new Fault('bad-input', `${path} does not belong to this ${noun}. ${advice}`);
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

const text = v.string();
const LAST_DATE = 8.64e15;

export const ModelChoiceSchema = v.object({
  id: text,
  revision: text,
  device: v.picklist(DEVICES),
  precision: v.nullable(v.picklist(PRECISIONS)),
});

/** The fields that a probe has too. */
export const PLAN_ENTRIES = {
  id: text,
  createdAt: v.pipe(count, v.maxValue(LAST_DATE)),
  appVersion: text,
  edition: v.optional(count),
  source: v.variant('kind', [
    v.object({ kind: v.literal('task'), task: text, level: v.nullable(count) }),
    v.object({ kind: v.literal('file'), name: text }),
  ]),
  seed: count,
  maxTokens: count,
  critic: v.nullable(ModelChoiceSchema),
};

export const RESULT_ENTRIES = {
  model: count,
  itemId: text,
  generator: ModelInfoSchema,
  critic: v.nullable(ModelInfoSchema),
};

export function itemsOf<T extends { id: string }>(
  item: v.GenericSchema<unknown, T>,
): v.GenericSchema<unknown, T[]> {
  return v.pipe(
    v.array(item),
    v.check((items) => new Set(items.map(({ id }) => id)).size === items.length),
  );
}
