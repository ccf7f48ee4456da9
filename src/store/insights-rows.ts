import * as v from 'valibot';
import { identifier, moment } from './chat/schema.ts';
import {
  amount,
  BlindTurnSchema,
  CauseSchema,
  count,
  SettingsSchema,
} from '../lab/runs/folder/trace-schema.ts';
import { OUTCOME_KINDS, STAGE_KINDS } from '../reflection/trace.ts';
import { CriticPromptSchema } from './judgement-rows.ts';

const settings = v.required(SettingsSchema);

export const TraceFactsRow = v.object({
  id: identifier,
  createdAt: moment,
  model: v.string(),
  strategy: v.string(),
  budget: v.pick(settings, ['budget', 'budgetOf', 'threshold']),
  outcome: v.picklist(OUTCOME_KINDS),
  gate: v.nullable(v.object({ fired: v.boolean(), cause: CauseSchema })),
  versions: v.array(v.object({ id: v.string(), faults: count, unsupported: count, ofForm: count })),
  answerId: v.nullable(v.string()),
  offeredId: v.nullable(v.string()),
  hadSources: v.boolean(),
  hadThink: v.optional(v.literal(true)),
  costs: v.array(
    v.object({ stage: v.picklist(STAGE_KINDS), written: count, read: count, ms: amount }),
  ),
  blind: v.optional(BlindTurnSchema),
});

const ChatSettings = v.object({
  ...v.omit(settings, ['signal', 'maxTokens']).entries,
  strategy: v.string(),
  criticPrompt: CriticPromptSchema,
});

const Tally = v.pipe(
  v.object({ hits: count, count }),
  v.check((tally) => tally.hits <= tally.count),
);

export const BaselineRow = v.object({
  id: identifier,
  savedAt: moment,
  label: v.string(),
  from: moment,
  until: moment,
  traceIds: v.array(v.string()),
  rates: v.record(v.string(), Tally),
  extraTime: v.nullable(
    v.object({
      value: amount,
      interval: v.nullable(v.object({ low: amount, high: amount })),
      count,
    }),
  ),
  settings: ChatSettings,
});

export const HandledAlertsSchema = v.record(
  v.string(),
  v.object({
    at: moment,
    label: v.string(),
    changes: v.partial(ChatSettings),
    before: v.partial(ChatSettings),
  }),
);
