import * as v from 'valibot';
import { readCalibration } from '../../reflection/gate/calibration.ts';
import { ANSWER_KINDS } from '../../reflection/gate/kind.ts';
import {
  defineFolderFormat,
  itemsOf,
  ModelChoiceSchema,
  PLAN_ENTRIES,
  RESULT_ENTRIES,
} from '../runs/folder.ts';
import { amount, CauseSchema, count, SettingsSchema, TraceSchema } from '../runs/trace-schema.ts';
import { SCORER_IDS } from '../tasks/task.ts';
import { EXPERIMENT_FORMAT, type Experiment, type FinishedItem } from './experiment.ts';

const text = v.string();
const optionalText = v.optional(text);
const share = v.pipe(amount, v.maxValue(1 + 1e-9));

export const ItemSchema = v.object({
  id: text,
  input: text,
  target: v.union([text, v.array(text)]),
  pattern: optionalText,
  history: v.optional(
    v.array(v.object({ role: v.picklist(['system', 'user', 'assistant']), content: text })),
  ),
  choices: v.optional(v.array(text)),
  database: optionalText,
  language: optionalText,
});

const Database = v.object({
  name: text,
  schema: text,
  source: v.union([v.object({ script: text }), v.object({ fileBase64: text })]),
});

const Calibration = v.pipe(v.unknown(), v.stringifyJson(), v.transform(readCalibration));

const Arm = v.object({ id: text, strategy: text, settings: SettingsSchema });

export const ExperimentSchema: v.GenericSchema<unknown, Experiment> = v.object({
  format: v.literal(EXPERIMENT_FORMAT),
  ...PLAN_ENTRIES,
  scorer: v.picklist(SCORER_IDS),
  models: v.pipe(v.array(ModelChoiceSchema), v.nonEmpty()),
  arms: v.pipe(v.array(Arm), v.nonEmpty()),
  calibrations: v.optional(v.array(Calibration)),
  references: v.optional(v.array(v.object({ name: text, id: text }))),
  items: itemsOf(ItemSchema),
  databases: v.array(Database),
});

const ArmResult = v.object({
  traceId: text,
  answer: text,
  score: v.object({
    value: share,
    correct: v.nullable(v.boolean()),
    extracted: text,
    note: optionalText,
    metrics: v.optional(v.record(text, v.number())),
  }),
  creditByRound: v.pipe(v.array(share), v.nonEmpty()),
  reflected: v.boolean(),
  consulted: v.optional(v.boolean()),
  gate: v.nullish(v.object({ score: v.number(), cause: CauseSchema })),
  cutOff: v.boolean(),
  fault: v.nullable(text),
  computedTokens: count,
  cachedTokens: count,
  compute: amount,
  latencyMs: amount,
});

export const FinishedItemSchema: v.GenericSchema<unknown, FinishedItem> = v.object({
  result: v.object({
    ...RESULT_ENTRIES,
    prompt: text,
    gateScore: v.nullable(v.number()),
    reading: v.optional(
      v.object({ kind: v.picklist(ANSWER_KINDS), features: v.record(text, v.number()) }),
    ),
    faulty: v.optional(v.boolean()),
    arms: v.array(ArmResult),
  }),
  traces: v.array(TraceSchema),
});

export const EXPERIMENT_FOLDER = defineFolderFormat({
  noun: 'experiment',
  command: 'run',
  version: EXPERIMENT_FORMAT,
  planFile: 'experiment.json',
  planSchema: ExperimentSchema,
  itemSchema: FinishedItemSchema,
  fits: ({ arms }, { result, traces }) =>
    result.arms.length === arms.length &&
    result.arms.every(({ traceId }, arm) => traceId === traces[arm]?.id),
});
