// The schemas of a saved probe and its results, as probe folders, backups and hand-ins hold them.
import * as v from 'valibot';
import {
  defineFolderFormat,
  itemsOf,
  ModelChoiceSchema,
  PLAN_ENTRIES,
  RESULT_ENTRIES,
} from '../runs/folder.ts';
import { amount, count, TraceSchema } from '../runs/trace-schema.ts';
import {
  ATTEMPTS,
  MARKINGS,
  MODES,
  PROBE_FORMAT,
  REFLECTIONS,
  VERDICTS,
  type FinishedProbeItem,
  type Probe,
} from './probe.ts';
import { PROTOCOL_IDS } from './problem.ts';

const text = v.string();
const optionalText = v.optional(text);
const texts = v.pipe(v.array(text), v.nonEmpty());

export const MistakeSchema = v.object({
  kind: v.nullable(text),
  step: count,
  steps: count,
  start: count,
  end: count,
});

const WrongChain = v.object({
  text,
  answer: text,
  mistake: v.nullable(MistakeSchema),
  kind: optionalText,
});

const Item = v.object({
  id: text,
  pattern: optionalText,
  input: text,
  given: optionalText,
  target: texts,
  clean: v.nullable(text),
  wrong: v.nullable(WrongChain),
});

const Model = v.object({ ...ModelChoiceSchema.entries, trainingTokens: v.optional(amount) });

export const ProbeSchema: v.GenericSchema<unknown, Probe> = v.pipe(
  v.object({
    format: v.literal(PROBE_FORMAT),
    ...PLAN_ENTRIES,
    origin: v.optional(
      v.object({ files: texts, config: optionalText, split: optionalText, decimal: optionalText }),
    ),
    protocol: v.picklist(PROTOCOL_IDS),
    reflection: v.picklist(REFLECTIONS),
    mode: v.picklist(MODES),
    marking: v.optional(v.picklist(MARKINGS)),
    triggers: texts,
    cleanControl: v.boolean(),
    models: v.pipe(v.array(Model), v.nonEmpty()),
    items: itemsOf(Item),
  }),
  v.forward(
    v.check(({ reflection, items }) => reflection === 'self' || items.every(({ wrong }) => wrong)),
    ['items'],
  ),
);

const Continuation = v.object({
  verdict: v.picklist(VERDICTS),
  extracted: text,
  note: optionalText,
  stageId: text,
  text,
  cutOff: v.boolean(),
  classified: v.boolean(),
  judged: v.optional(v.boolean()),
  overruled: v.optional(v.boolean()),
});

const ChainResult = v.nullable(
  v.object({
    traceId: text,
    surprise: v.nullable(v.object({ bits: amount, rank: v.pipe(amount, v.maxValue(1)) })),
    continuations: v.nullable(v.array(Continuation)),
  }),
);

export const FinishedProbeItemSchema: v.GenericSchema<unknown, FinishedProbeItem> = v.object({
  result: v.object({
    ...RESULT_ENTRIES,
    attempt: v.nullable(v.picklist(ATTEMPTS)),
    wrong: ChainResult,
    clean: ChainResult,
  }),
  traces: v.array(TraceSchema),
});

/** A probe folder is laid out as a run folder is, with this file as its plan. */
export const PROBE_FILE = 'probe.json';

export const PROBE_FOLDER = defineFolderFormat({
  noun: 'probe',
  command: 'probe',
  version: PROBE_FORMAT,
  planFile: PROBE_FILE,
  planSchema: ProbeSchema,
  itemSchema: FinishedProbeItemSchema,
  fits: ({ triggers }, { result, traces }) =>
    [result.wrong, result.clean].every(
      (chain) =>
        !chain ||
        (traces.some(({ id }) => id === chain.traceId) &&
          (chain.continuations ?? triggers).length === triggers.length),
    ),
});
