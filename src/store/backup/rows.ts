import * as v from 'valibot';
import { ExperimentSchema, FinishedItemSchema, ItemSchema } from '../../lab/experiments/folder.ts';
import { OBSTACLES, SIDES, type Judgement } from '../../lab/insights/judge.ts';
import { FinishedProbeItemSchema, ProbeSchema } from '../../lab/probes/format.ts';
import { ModelChoiceSchema } from '../../lab/runs/folder.ts';
import {
  amount,
  BlindTurnSchema,
  CauseSchema,
  count,
  MemorySchema,
  ModelInfoSchema,
  SamplingSchema,
  SettingsSchema,
  StageSchema,
  ThinkSchema,
  TraceSchema,
} from '../../lab/runs/trace-schema.ts';
import { SCORER_IDS } from '../../lab/tasks/task.ts';
import { PromptSchema, ROW_ENTRIES } from '../../lab/tuning/rows-file.ts';
import { MAX_PROMPT_LENGTH, type CriticPrompt } from '../../reflection/critic-prompt.ts';
import { readCalibration } from '../../reflection/gate/calibration.ts';
import { ANSWER_KINDS } from '../../reflection/gate/kind.ts';
import { HouseRulesSchema } from '../../reflection/house-rules.ts';
import { SourceRowSchema } from '../../reflection/retrieval/schema.ts';
import { OUTCOME_KINDS, STAGE_KINDS } from '../../reflection/trace.ts';
import {
  CONVERSATION_ENTRIES,
  identifier,
  MESSAGE_ENTRIES,
  RATING_ENTRIES,
  timestamp,
} from '../chat/transfer.ts';
import { PLAYGROUND_KEY } from '../settings/erase.ts';
import type { Preferences } from '../settings/preferences.ts';
import { countPackedTokens } from '../token-packing.ts';

// These schemas only validate. A row is restored as it came, with any fields that they do not name.

/** A backup holds the app's keys in local storage as one more table. */
export const LOCAL_TABLE = 'localStorage';
/** Only these keys are backed up, since on a shared host the others may be another app's. */
export const LOCAL_KEYS = [PLAYGROUND_KEY];

const EMBEDDING_BYTES = 384 * Float32Array.BYTES_PER_ELEMENT;

const text = v.string();
const flag = v.boolean();
const side = v.picklist(SIDES);

const JudgementSchema: v.GenericSchema<unknown, Judgement> = v.object({
  traceId: text,
  draftId: text,
  revisionId: text,
  judge: ModelInfoSchema,
  templateChecksum: text,
  judgedAt: count,
  readings: v.array(
    v.object({
      first: side,
      winner: side,
      revisionChance: v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
      reason: text,
    }),
  ),
  obstacle: v.nullable(v.picklist(OBSTACLES)),
});

const promptText = v.pipe(text, v.maxLength(MAX_PROMPT_LENGTH));

const CriticPromptSchema: v.GenericSchema<unknown, CriticPrompt> = v.partial(
  v.object({
    critique: promptText,
    revise: promptText,
    verdict: promptText,
    criteria: v.record(text, promptText),
  }),
);

const settings = v.required(SettingsSchema);

const ChatSettingsSchema = v.object({
  ...v.omit(settings, ['signal', 'maxTokens']).entries,
  strategy: text,
  criticPrompt: CriticPromptSchema,
});

const HitCountSchema = v.pipe(
  v.object({ hits: count, count }),
  v.check((rate) => rate.hits <= rate.count),
);

const { signal, ...CHAT_SETTINGS } = settings.entries;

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
  handledAlerts: v.record(
    text,
    v.object({
      at: timestamp,
      label: text,
      changes: v.partial(ChatSettingsSchema),
      before: v.partial(ChatSettingsSchema),
    }),
  ),
  generator: v.nullable(ModelChoiceSchema),
  critic: v.nullable(ModelChoiceSchema),
  usedModels: v.array(ModelChoiceSchema),
};

/** An unknown preference passes, since nothing reads it. */
const PreferenceSchema = v.pipe(
  v.object({ key: text, value: v.unknown() }),
  v.transform(({ key, value }) => ({ [key]: value })),
  v.partial(v.object(PREFERENCE_SCHEMAS)),
);

const RunRowSchema = v.object({
  id: identifier,
  createdAt: timestamp,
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

/** The schema of a finished item's `result`, with these further fields. */
function resultOf(finished: v.GenericSchema, entries: v.ObjectEntries = {}): v.GenericSchema {
  return v.pipe(
    v.looseObject(entries),
    v.transform((result): unknown => ({ result, traces: [] })),
    finished,
  );
}

/** The schema of a row, by table. */
export const ROW_SCHEMAS: Record<string, v.GenericSchema> = {
  conversations: v.object({
    ...CONVERSATION_ENTRIES,
    leftIds: v.optional(v.array(identifier)),
    length: count,
  }),
  messages: v.object({ ...MESSAGE_ENTRIES, conversationId: identifier, sequence: count }),
  traces: v.pipe(
    v.looseObject({}),
    v.transform((row): unknown => ({ ...row, stages: [] })),
    TraceSchema,
  ),
  stages: v.pipe(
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
  ),
  traceFacts: v.object({
    id: identifier,
    createdAt: timestamp,
    model: text,
    strategy: text,
    budget: v.pick(settings, ['budget', 'budgetOf', 'threshold']),
    outcome: v.picklist(OUTCOME_KINDS),
    gate: v.nullable(v.object({ fired: flag, cause: CauseSchema })),
    versions: v.array(v.object({ id: text, faults: count, unsupported: count, ofForm: count })),
    answerId: v.nullable(text),
    offeredId: v.nullable(text),
    hadSources: flag,
    hadThink: v.optional(v.literal(true)),
    costs: v.array(
      v.object({ stage: v.picklist(STAGE_KINDS), written: count, read: count, ms: amount }),
    ),
    blind: v.optional(BlindTurnSchema),
  }),
  baselines: v.object({
    id: identifier,
    savedAt: timestamp,
    label: text,
    from: timestamp,
    until: timestamp,
    traceIds: v.array(text),
    rates: v.record(text, HitCountSchema),
    extraTime: v.nullable(
      v.object({
        value: amount,
        interval: v.nullable(v.object({ low: amount, high: amount })),
        count,
      }),
    ),
    settings: ChatSettingsSchema,
  }),
  ratings: v.object({ ...RATING_ENTRIES, traceId: text }),
  judgements: JudgementSchema,
  sources: SourceRowSchema,
  memories: v.object({
    ...MemorySchema.entries,
    id: text,
    createdAt: timestamp,
    isOn: flag,
    traceId: v.optional(text),
    files: v.optional(v.array(v.object({ name: text, fingerprint: text }))),
    embedding: v.optional(
      v.pipe(
        v.instance(Uint8Array),
        v.check(({ length }) => length === EMBEDDING_BYTES),
      ),
    ),
  }),
  preferences: PreferenceSchema,
  experiments: RunRowSchema,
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
  probes: RunRowSchema,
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
  tuningSets: v.object({
    id: identifier,
    name: text,
    createdAt: timestamp,
    length: count,
    student: v.nullable(ModelChoiceSchema),
    adapter: v.nullable(ModelChoiceSchema),
    selectedOnly: flag,
    holdOut: flag,
  }),
  tuningRows: v.object({ ...ROW_ENTRIES, setId: identifier, position: count }),
  tuningCourses: v.object({
    id: identifier,
    name: text,
    instructions: v.array(
      v.object({
        id: text,
        prompt: PromptSchema,
        draft: v.optional(text),
        known: v.optional(v.object({ item: ItemSchema, scorer: v.picklist(SCORER_IDS) })),
      }),
    ),
    student: ModelChoiceSchema,
    teacher: v.nullable(ModelChoiceSchema),
    maxTokens: count,
    criticPrompt: v.optional(CriticPromptSchema),
  }),
  [LOCAL_TABLE]: v.object({ key: v.picklist(LOCAL_KEYS), value: text }),
};
