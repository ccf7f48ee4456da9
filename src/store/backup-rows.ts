import * as v from 'valibot';
import { FinishedProbeItemSchema, ProbeSchema } from '../lab/probes/files/schema.ts';
import {
  ExperimentSchema,
  FinishedItemSchema,
  ModelChoiceSchema,
} from '../lab/runs/folder/experiment-schema.ts';
import {
  amount,
  count,
  SamplingSchema,
  SettingsSchema,
  StageSchema,
  ThinkSchema,
  TraceSchema,
} from '../lab/runs/folder/trace-schema.ts';
import { readCalibration } from '../reflection/gate/calibration-file.ts';
import { ANSWER_KINDS } from '../reflection/gate/score.ts';
import { HouseRulesSchema } from '../reflection/house-rules-schema.ts';
import { SourceRowSchema } from '../reflection/retrieval/schema.ts';
import { countPackedTokens } from './backup-tokens.ts';
import {
  CONVERSATION_ENTRIES,
  identifier,
  MESSAGE_ENTRIES,
  moment,
  RATING_ENTRIES,
} from './chat/schema.ts';
import { BaselineRow, HandledAlertsSchema, TraceFactsRow } from './insights-rows.ts';
import { CriticPromptSchema, JudgementSchema } from './judgement-rows.ts';
import { MemoryRow } from './memories-row.ts';
import { BY_HAND_KEY } from './own-keys.ts';
import type { Preferences } from './preferences.ts';
import { TUNING_ROW_SCHEMAS } from './tuning-rows.ts';

// These only check. A row is stored as it came, so a field that they do not name is kept too.

/** In a backup, what the app keeps in local storage is one more table. */
export const LOCAL_TABLE = 'localStorage';
/** On a shared host, the other keys may be another app's. */
export const LOCAL_KEYS = [BY_HAND_KEY];

const text = v.string();
const flag = v.boolean();

const { signal, ...CHAT_SETTINGS } = v.required(SettingsSchema).entries;

export const PREFERENCE_SCHEMAS: Record<keyof Preferences, v.GenericSchema> = {
  ...CHAT_SETTINGS,
  ...v.required(SamplingSchema).entries,
  think: ThinkSchema.entries.mode,
  thinkTokens: count,
  theme: v.picklist(['system', 'light', 'dark']),
  sidebarOpen: flag,
  showDoubt: flag,
  useGpu: flag,
  strategy: text,
  systemPrompt: text,
  // A file of house rules may leave a part out, but the stored ones have all three.
  house: v.pipe(
    v.looseObject({ glossary: v.any(), forbidden: v.any(), guideline: text }),
    v.check((house) => v.is(HouseRulesSchema, house)),
  ),
  criticPrompt: CriticPromptSchema,
  judgeWhenIdle: flag,
  holdReplies: flag,
  useMemory: flag,
  blindTest: flag,
  handledAlerts: HandledAlertsSchema,
  generator: v.nullable(ModelChoiceSchema),
  critic: v.nullable(ModelChoiceSchema),
  usedModels: v.array(ModelChoiceSchema),
};

/** One that this version does not know is harmless, as nothing reads it. */
const Preference = v.pipe(
  v.object({ key: text, value: v.unknown() }),
  v.transform(({ key, value }) => ({ [key]: value })),
  v.partial(v.object(PREFERENCE_SCHEMAS)),
);

const TraceRow = v.pipe(
  v.looseObject({}),
  v.transform((row): unknown => ({ ...row, stages: [] })),
  TraceSchema,
);

const StageRow = v.pipe(
  v.object({
    ...v.omit(StageSchema, ['lead', 'tokens']).entries,
    traceId: text,
    position: count,
    leadLength: count,
    packedTokens: v.instance(Uint8Array),
  }),
  v.forward(
    v.check(
      ({ packedTokens, leadLength }) => (countPackedTokens(packedTokens) ?? -1) >= leadLength,
    ),
    ['packedTokens'],
  ),
);

const RunRow = v.object({
  id: identifier,
  createdAt: moment,
  models: v.array(ModelChoiceSchema),
  title: text,
  arms: count,
  done: count,
  total: count,
  edits: v.optional(count),
  verdict: v.nullable(text),
  fault: v.nullable(text),
  fileOptions: v.nullable(v.object({ file: text, words: v.array(text) })),
});

/** The result in a finished item, with these entries beside its own. */
function resultOf(finished: v.GenericSchema, entries: v.ObjectEntries = {}): v.GenericSchema {
  return v.pipe(
    v.looseObject(entries),
    v.transform((result): unknown => ({ result, traces: [] })),
    finished,
  );
}

/** By table. */
export const ROW_SCHEMAS: Record<string, v.GenericSchema> = {
  conversations: v.object({
    ...CONVERSATION_ENTRIES,
    leftIds: v.optional(v.array(identifier)),
    length: count,
  }),
  messages: v.object({ ...MESSAGE_ENTRIES, conversationId: identifier, sequence: count }),
  traces: TraceRow,
  stages: StageRow,
  traceFacts: TraceFactsRow,
  baselines: BaselineRow,
  ratings: v.object({ ...RATING_ENTRIES, traceId: text }),
  judgements: JudgementSchema,
  sources: SourceRowSchema,
  memories: MemoryRow,
  preferences: Preference,
  experiments: RunRow,
  experimentPlans: ExperimentSchema,
  itemResults: resultOf(FinishedItemSchema, { experimentId: identifier }),
  calibrations: v.pipe(v.unknown(), v.stringifyJson(), v.transform(readCalibration)),
  gateUse: v.object({
    id: count,
    model: text,
    score: v.number(),
    kind: v.picklist(ANSWER_KINDS),
    faulty: flag,
    fired: flag,
    draftCost: amount,
    extraCost: amount,
  }),
  probes: RunRow,
  probePlans: ProbeSchema,
  probeResults: resultOf(FinishedProbeItemSchema, { probeId: identifier }),
  classFiles: v.object({
    id: identifier,
    fileName: text,
    student: text,
    savedAt: count,
    probe: ProbeSchema,
    results: v.array(resultOf(FinishedProbeItemSchema)),
  }),
  ...TUNING_ROW_SCHEMAS,
  [LOCAL_TABLE]: v.object({ key: v.picklist(LOCAL_KEYS), value: text }),
};
