import * as v from 'valibot';
import { sha256Hex } from '../../engine/checksum.ts';
import { badInput, messageOf } from '../../engine/fault.ts';
import { DEVICES, PRECISIONS } from '../../engine/model.ts';
import type { Finished, RunPlan, RunResult } from './run.ts';
import { count, ModelInfoSchema } from './trace-schema.ts';
import type { UploadedFile } from './uploads.ts';

// A run folder holds the plan and one file for each finished item. Item files are written
// atomically and named after their item, so a crash can neither lose an item nor count one twice.

export const ITEMS_FOLDER = 'items';
export const MAX_RUN_FILE_BYTES = 500e6;

// A run's id goes into the page's address and prefixes the ids of its traces.
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

const text = v.string();

const MAX_DATE_MS = 8.64e15;

export const ModelChoiceSchema = v.object({
  id: text,
  revision: text,
  device: v.picklist(DEVICES),
  precision: v.nullable(v.picklist(PRECISIONS)),
});

/** The schema entries that the plans of experiments and probes share. */
export const PLAN_ENTRIES = {
  id: text,
  createdAt: v.pipe(count, v.maxValue(MAX_DATE_MS)),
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

/** A list of items with distinct ids. */
export function itemsOf<T extends { id: string }>(
  item: v.GenericSchema<unknown, T>,
): v.GenericSchema<unknown, T[]> {
  return v.pipe(
    v.array(item),
    v.check((items) => new Set(items.map(({ id }) => id)).size === items.length),
  );
}

export function itemFileName({ model, itemId }: Pick<RunResult, 'model' | 'itemId'>): string {
  // The id is hashed because one from a user's file may not be a safe file name.
  return `${model}-${sha256Hex(itemId).slice(0, 16)}.json`;
}

export function isItemFileName(name: string): boolean {
  return /^\d+-[0-9a-f]{16}\.json$/.test(name);
}

/** Reads the folders of one kind of run: experiments or probes. */
export interface FolderFormat<Plan, Result> {
  planFile: string;
  /** The subcommand that writes such a folder. */
  command: string;
  parsePlan(json: string): Plan;
  /** Returns a parser that accepts only this plan's item files. */
  itemParser(plan: Plan): (fileName: string, json: string) => Finished<Result>;
}

export function defineFolderFormat<Plan extends RunPlan, Result extends RunResult>(spec: {
  noun: string;
  command: string;
  /** The newest value of the plan's `format` field that this version can read. */
  version: number;
  planFile: string;
  planSchema: v.GenericSchema<unknown, Plan>;
  itemSchema: v.GenericSchema<unknown, Finished<Result>>;
  /** Checks that an item has the plan's arms or triggers. */
  fits(plan: Plan, item: Finished<Result>): boolean;
}): FolderFormat<Plan, Result> {
  const { planFile, command } = spec;
  return {
    planFile,
    command,

    parsePlan(json) {
      const advice = `Choose a folder that "second-thought ${command} --out" wrote, or start a new one.`;
      const value = parseJson(json, planFile, advice);
      if (v.is(v.object({ format: v.pipe(v.number(), v.gtValue(spec.version)) }), value)) {
        throw badInput(
          `${planFile} was written by a newer Second Thought (format ${value.format}). Update to open it.`,
        );
      }
      return validate(spec.planSchema, value, planFile, advice);
    },

    itemParser(plan) {
      const advice = 'Delete that file, and the item will run again.';
      const itemIds = new Set(plan.items.map(({ id }) => id));
      return (fileName, json) => {
        const path = `${ITEMS_FOLDER}/${fileName}`;
        const item = validate(spec.itemSchema, parseJson(json, path, advice), path, advice);
        const { result, traces } = item;
        const belongs =
          fileName === itemFileName(result) &&
          itemIds.has(result.itemId) &&
          result.model < plan.models.length &&
          traces.every(({ id }) => id.startsWith(`${plan.id}:`)) &&
          spec.fits(plan, item);
        if (belongs) return item;
        throw badInput(`${path} does not belong to this ${spec.noun}. ${advice}`);
      };
    },
  };
}

/** Opens an uploaded run folder. Items are read on demand, as they may not all fit in memory. */
export async function openUploadedFolder<Plan extends RunPlan, Result>(
  format: FolderFormat<Plan, Result>,
  files: UploadedFile[],
  onProgress: (done: number, total: number) => void,
): Promise<{ plan: Plan; items: (() => Promise<Finished<Result>>)[] }> {
  const advice = `Choose the folder that "second-thought ${format.command} --out" wrote.`;
  const planFiles = files.filter(({ path }) => path.endsWith(`/${format.planFile}`));
  if (planFiles.length === 0) throw badInput(`This folder has no ${format.planFile}. ${advice}`);
  if (planFiles.length > 1) {
    throw badInput(`This folder holds ${planFiles.length} runs. Choose the folder of one of them.`);
  }

  const [planFile] = planFiles;
  const itemsPath = `${planFile.path.slice(0, -format.planFile.length)}${ITEMS_FOLDER}/`;
  const nameOf = ({ path }: UploadedFile): string => path.slice(itemsPath.length);
  const itemFiles = files.filter(
    (file) => file.path.startsWith(itemsPath) && isItemFileName(nameOf(file)),
  );
  const large = [planFile, ...itemFiles].find(({ file }) => file.size > MAX_RUN_FILE_BYTES);
  if (large) {
    throw badInput(`${large.path} is over the limit of ${MAX_RUN_FILE_BYTES / 1e6} MB. ${advice}`);
  }

  const plan = format.parsePlan(await readText(planFile));
  if (!UUID.test(plan.id)) throw badInput(`${planFile.path} has a damaged id. ${advice}`);
  const parse = format.itemParser(plan);
  const items = itemFiles.map((file, index) => async () => {
    onProgress(index, itemFiles.length);
    return parse(nameOf(file), await readText(file));
  });
  return { plan, items };
}

function readText({ path, file }: UploadedFile): Promise<string> {
  return file.text().catch((error: unknown) => {
    throw badInput(`${path} has changed or gone since you chose it. Open the folder again.`, error);
  });
}

function parseJson(json: string, name: string, advice: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw badInput(`${name} is damaged (${messageOf(error)}). ${advice}`);
  }
}

function validate<T>(
  schema: v.GenericSchema<unknown, T>,
  value: unknown,
  name: string,
  advice: string,
): T {
  const parsed = v.safeParse(schema, value, { abortEarly: true });
  if (parsed.success) return parsed.output;
  const place = v.getDotPath(parsed.issues[0]) ?? 'the top';
  throw badInput(`${name} is damaged (a wrong or missing value at ${place}). ${advice}`);
}
