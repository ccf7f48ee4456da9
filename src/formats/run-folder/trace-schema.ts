import * as v from 'valibot';
import { FAULT_CODES } from '../../reflection/fault.ts';
import { DEVICES, FINISH_REASONS, PRECISIONS } from '../../reflection/model.ts';
import { FEEDBACKS } from '../../reflection/settings.ts';
import { OUTCOME_KINDS, STAGE_KINDS, type Trace } from '../../reflection/trace.ts';

export const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const amount = v.pipe(v.number(), v.minValue(0));

export const ModelInfoSchema = v.object({
  id: v.string(),
  revision: v.string(),
  weightsChecksum: v.optional(v.string()),
  precision: v.picklist(PRECISIONS),
  device: v.picklist(DEVICES),
  contextLength: count,
  parameters: amount,
  thinking: v.boolean(),
  batchSize: count,
  chatStops: v.optional(v.array(v.string())),
});

export const SettingsSchema = v.object({
  maxTokens: count,
  rounds: count,
  threshold: amount,
  feedback: v.picklist(FEEDBACKS),
});

const Alternative = v.object({ id: count, text: v.string(), logprob: v.number() });
const Tokens = v.array(
  v.object({ ...Alternative.entries, entropyBits: v.number(), alternatives: v.array(Alternative) }),
);

const Stage = v.object({
  id: v.string(),
  parentId: v.nullable(v.string()),
  promptId: v.string(),
  stage: v.picklist(STAGE_KINDS),
  model: v.nullable(ModelInfoSchema),
  templateChecksum: v.nullable(v.string()),
  input: v.string(),
  lead: Tokens,
  text: v.string(),
  tokens: Tokens,
  sampling: v.nullable(v.object({ temperature: amount, topK: count, topP: amount })),
  seed: v.nullable(count),
  maxTokens: v.nullable(count),
  promptTokens: count,
  cachedTokens: count,
  latencyMs: amount,
  computeMs: amount,
  endReason: v.nullable(v.picklist([...FINISH_REASONS, 'failed'])),
});

export const TraceSchema: v.GenericSchema<Trace> = v.object({
  id: v.string(),
  promptId: v.string(),
  createdAt: count,
  strategy: v.string(),
  settings: SettingsSchema,
  seed: count,
  stages: v.array(Stage),
  findings: v.array(
    v.object({
      stageId: v.string(),
      check: v.string(),
      message: v.string(),
      start: count,
      end: count,
      replacement: v.optional(v.string()),
    }),
  ),
  gate: v.nullable(
    v.object({
      score: v.number(),
      threshold: amount,
      fired: v.boolean(),
      cause: v.nullable(v.picklist(['check', 'doubt'])),
    }),
  ),
  answerId: v.nullable(v.string()),
  outcome: v.nullable(v.object({ kind: v.picklist(OUTCOME_KINDS), reason: v.string() })),
  fault: v.nullable(v.object({ code: v.picklist(FAULT_CODES), message: v.string() })),
});
