import * as v from 'valibot';
import { FAULT_CODES } from '../../engine/fault.ts';
import {
  DEVICES,
  FINISH_REASONS,
  PRECISIONS,
  SERVER_FEATURES,
  SERVER_KINDS,
} from '../../engine/model.ts';
import { ANSWER_KINDS } from '../../reflection/gate/kind.ts';
import { MEMORY_CAUSES } from '../../reflection/retrieval/memory.ts';
import { SourcesSchema } from '../../reflection/retrieval/schema.ts';
import {
  BUDGET_KINDS,
  DEFAULT_SETTINGS,
  FEEDBACKS,
  SIGNALS,
  THINK_MODES,
} from '../../reflection/settings.ts';
import {
  BLIND_ARMS,
  CONFIDENCE_LEVELS,
  EVIDENCE_KINDS,
  GATE_BASES,
  OUTCOME_KINDS,
  STAGE_KINDS,
  TOPICS,
  type Trace,
} from '../../reflection/trace.ts';

export const MemorySchema = v.object({
  question: v.string(),
  text: v.string(),
  cause: v.picklist(MEMORY_CAUSES),
});

const MemoryUseSchema = v.object({
  recalled: v.array(v.object({ ...MemorySchema.entries, id: v.string(), similarity: v.number() })),
  obstacle: v.optional(v.string()),
  learned: v.optional(v.array(MemorySchema)),
});

export const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const amount = v.pipe(v.number(), v.minValue(0));

export const SamplingSchema = v.object({
  temperature: amount,
  topK: count,
  topP: amount,
  minP: v.optional(amount),
  repetitionPenalty: v.optional(amount),
});

export const ModelInfoSchema = v.object({
  id: v.string(),
  revision: v.string(),
  weightsChecksum: v.optional(v.string()),
  precision: v.picklist(PRECISIONS),
  device: v.picklist(DEVICES),
  contextLength: count,
  parameters: amount,
  thinking: v.boolean(),
  sampling: v.optional(SamplingSchema),
  batchSize: count,
  chatStops: v.optional(v.array(v.string())),
  server: v.optional(
    v.object({
      kind: v.picklist(SERVER_KINDS),
      entropy: v.picklist(['lower-bound', 'unmeasured']),
      lacks: v.array(v.picklist(SERVER_FEATURES)),
    }),
  ),
});

export const SettingsSchema = v.partial(
  v.object({
    maxTokens: count,
    rounds: count,
    threshold: v.nullable(amount),
    budget: amount,
    budgetOf: v.picklist(BUDGET_KINDS),
    signal: v.picklist(SIGNALS),
    samples: count,
    leastThinking: count,
    mostThinking: count,
    feedback: v.picklist(FEEDBACKS),
  }),
);

export const CauseSchema = v.nullable(v.picklist(['check', 'doubt']));

const Alternative = v.object({ id: count, text: v.string(), logprob: v.number() });
export const TokensSchema = v.array(
  v.object({ ...Alternative.entries, entropyBits: v.number(), alternatives: v.array(Alternative) }),
);

export const StageSchema = v.object({
  id: v.string(),
  parentId: v.nullable(v.string()),
  promptId: v.string(),
  stage: v.picklist(STAGE_KINDS),
  model: v.nullable(ModelInfoSchema),
  templateChecksum: v.nullable(v.string()),
  input: v.string(),
  lead: TokensSchema,
  text: v.string(),
  tokens: TokensSchema,
  sampling: v.nullable(SamplingSchema),
  seed: v.nullable(count),
  maxTokens: v.nullable(count),
  promptTokens: count,
  cachedTokens: count,
  latencyMs: amount,
  computeMs: amount,
  endReason: v.nullable(v.picklist([...FINISH_REASONS, 'failed'])),
  value: v.optional(v.number()),
});

export const ThinkSchema = v.object({ mode: v.picklist(THINK_MODES), maxTokens: count });

export const BlindTurnSchema = v.object({ arm: v.picklist(BLIND_ARMS), strategy: v.string() });

export const TraceSchema: v.GenericSchema<unknown, Trace> = v.object({
  id: v.string(),
  promptId: v.string(),
  createdAt: count,
  strategy: v.string(),
  // An older trace lacks the settings that came later.
  settings: v.pipe(
    SettingsSchema,
    v.transform((settings) => ({ ...DEFAULT_SETTINGS, ...settings })),
  ),
  seed: count,
  think: v.optional(ThinkSchema),
  messages: v.optional(
    v.array(v.object({ role: v.picklist(['system', 'user', 'assistant']), content: v.string() })),
  ),
  stages: v.array(StageSchema),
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
      cause: CauseSchema,
      kind: v.optional(v.picklist(ANSWER_KINDS)),
      basis: v.optional(v.picklist(GATE_BASES)),
    }),
  ),
  topic: v.optional(v.picklist(TOPICS)),
  confidence: v.optional(
    v.object({
      level: v.nullable(v.picklist(CONFIDENCE_LEVELS)),
      probability: v.nullable(amount),
      evidence: v.optional(v.picklist(EVIDENCE_KINDS)),
      doubtful: v.array(v.object({ start: count, end: count })),
      isUnchecked: v.boolean(),
      caution: v.optional(v.string()),
      isFormFixed: v.optional(v.boolean()),
    }),
  ),
  blind: v.optional(BlindTurnSchema),
  sources: v.optional(SourcesSchema),
  memory: v.optional(MemoryUseSchema),
  answerId: v.nullable(v.string()),
  outcome: v.nullable(
    v.object({
      kind: v.picklist(OUTCOME_KINDS),
      reason: v.string(),
      offeredId: v.optional(v.string()),
    }),
  ),
  fault: v.nullable(v.object({ code: v.picklist(FAULT_CODES), message: v.string() })),
});
