import * as v from 'valibot';
import { MODES } from '../modes.ts';
import {
  ATTEMPTS,
  MARKINGS,
  PROBE_FORMAT,
  REFLECTIONS,
  type FinishedProbeItem,
  type Probe,
} from '../probe.ts';
import { PROTOCOL_IDS } from '../problem.ts';
import { VERDICTS } from '../protocol.ts';
import {
  itemsOf,
  ModelChoiceSchema,
  PLAN_ENTRIES,
  RESULT_ENTRIES,
} from '../../runs/folder/experiment-schema.ts';
import { amount, count, TraceSchema } from '../../runs/folder/trace-schema.ts';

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
