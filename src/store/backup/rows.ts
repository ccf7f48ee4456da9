import { cmp, Dexie } from 'dexie';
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
  LessonSchema,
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
import { ANSWER_KINDS } from '../../reflection/gate/score.ts';
import { HouseRulesSchema } from '../../reflection/house-rules.ts';
import { SourceRowSchema } from '../../reflection/retrieval/schema.ts';
import { OUTCOME_KINDS, STAGE_KINDS } from '../../reflection/trace.ts';
import {
  CONVERSATION_ENTRIES,
  findTreeFault,
  identifier,
  MESSAGE_ENTRIES,
  RATING_ENTRIES,
  timestamp,
  type TreeNode,
} from '../chat/conversation-file.ts';
import { db, type ChatMessage, type StageRow } from '../database.ts';
import { BY_HAND_KEY } from '../settings/erase.ts';
import type { Preferences } from '../settings/preferences.ts';
import { countPackedTokens } from '../token-packing.ts';
import { damagedBackup, type Entry } from './file.ts';

const text = v.string();
const side = v.picklist(SIDES);

const JudgementSchema: v.GenericSchema<unknown, Judgement> = v.object({
  traceId: v.string(),
  draftId: v.string(),
  revisionId: v.string(),
  judge: ModelInfoSchema,
  templateChecksum: v.string(),
  judgedAt: count,
  readings: v.array(
    v.object({
      first: side,
      winner: side,
      revisionChance: v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
      reason: v.string(),
    }),
  ),
  obstacle: v.nullable(v.picklist(OBSTACLES)),
});

const words = v.pipe(v.string(), v.maxLength(MAX_PROMPT_LENGTH));

const CriticPromptSchema: v.GenericSchema<unknown, CriticPrompt> = v.partial(
  v.object({
    critique: words,
    revise: words,
    verdict: words,
    criteria: v.record(v.string(), words),
  }),
);

const EMBEDDING_BYTES = 384 * Float32Array.BYTES_PER_ELEMENT;

const MemoryRow = v.object({
  ...LessonSchema.entries,
  id: v.string(),
  createdAt: timestamp,
  isOn: v.boolean(),
  traceId: v.optional(v.string()),
  embedding: v.optional(
    v.pipe(
      v.instance(Uint8Array),
      v.check(({ length }) => length === EMBEDDING_BYTES),
    ),
  ),
});

const settings = v.required(SettingsSchema);

const TraceFactsRow = v.object({
  id: identifier,
  createdAt: timestamp,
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
  savedAt: timestamp,
  label: v.string(),
  from: timestamp,
  until: timestamp,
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

const HandledAlertsSchema = v.record(
  v.string(),
  v.object({
    at: timestamp,
    label: v.string(),
    changes: v.partial(ChatSettings),
    before: v.partial(ChatSettings),
  }),
);

const Instruction = v.object({
  id: text,
  prompt: PromptSchema,
  draft: v.optional(text),
  known: v.optional(v.object({ item: ItemSchema, scorer: v.picklist(SCORER_IDS) })),
});

/** For backups, by table. */
const TUNING_ROW_SCHEMAS: Record<string, v.GenericSchema> = {
  tuningSets: v.object({
    id: identifier,
    name: text,
    createdAt: timestamp,
    length: count,
    student: v.nullable(ModelChoiceSchema),
    adapter: v.nullable(ModelChoiceSchema),
    selectedOnly: v.boolean(),
    holdOut: v.boolean(),
  }),
  tuningRows: v.object({ ...ROW_ENTRIES, setId: identifier, position: count }),
  tuningCourses: v.object({
    id: identifier,
    name: text,
    instructions: v.array(Instruction),
    student: ModelChoiceSchema,
    teacher: v.nullable(ModelChoiceSchema),
    maxTokens: count,
    criticPrompt: v.optional(CriticPromptSchema),
  }),
};

// These only check. A row is stored as it came, so a field that they do not name is kept too.

/** In a backup, what the app keeps in local storage is one more table. */
export const LOCAL_TABLE = 'localStorage';
/** On a shared host, the other keys may be another app's. */
export const LOCAL_KEYS = [BY_HAND_KEY];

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

const TraceRowSchema = v.pipe(
  v.looseObject({}),
  v.transform((row): unknown => ({ ...row, stages: [] })),
  TraceSchema,
);

const StageRowSchema = v.pipe(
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
  traces: TraceRowSchema,
  stages: StageRowSchema,
  traceFacts: TraceFactsRow,
  baselines: BaselineRow,
  ratings: v.object({ ...RATING_ENTRIES, traceId: text }),
  judgements: JudgementSchema,
  sources: SourceRowSchema,
  memories: MemoryRow,
  preferences: Preference,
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
  ...TUNING_ROW_SCHEMAS,
  [LOCAL_TABLE]: v.object({ key: v.picklist(LOCAL_KEYS), value: text }),
};

/** Rows by table. A table that is left out has none. */
export type RowCounts = Partial<Record<string, number>>;

/**
 * Checks a backup's rows as they stream past. It lets a row point to one that is gone, as a full
 * disk can leave in a real database, and refuses what the app could not show or would hang on.
 */
export class RowChecker {
  private readonly file: File;
  private readonly counts: RowCounts = {};
  private readonly lastKeys = new Map<string, unknown>();
  private readonly messages: TreeNode[] = [];
  private trace = { id: '', stages: [] as TreeNode[] };

  constructor(file: File) {
    this.file = file;
  }

  check({ table, row }: Entry): void {
    if (!Object.hasOwn(ROW_SCHEMAS, table)) this.refuse('it has a table that is not the app’s');
    const place = `row ${(this.counts[table] = (this.counts[table] ?? 0) + 1)} of ${table}`;
    const fault = faultIn({ table, row });
    if (fault) this.refuse(`${place} ${fault}`);

    // Rows are written in the order of their keys, so a repeat is found without keeping them all.
    const keyPath = table === LOCAL_TABLE ? 'key' : db.table(table).schema.primKey.keyPath!;
    const key = Dexie.getByKeyPath(row, keyPath);
    if (this.lastKeys.has(table) && cmp(this.lastKeys.get(table), key) >= 0) {
      this.refuse(`${place} is repeated or out of order`);
    }
    this.lastKeys.set(table, key);

    if (table === 'messages') this.messages.push(nodeOf(row as unknown as ChatMessage));
    if (table === 'stages') this.addStage(row as unknown as StageRow);
  }

  finish(): RowCounts {
    this.checkTree('stage', this.trace.stages);
    this.checkTree('message', this.messages);
    return this.counts;
  }

  private addStage(stage: StageRow): void {
    if (stage.traceId !== this.trace.id) {
      this.checkTree('stage', this.trace.stages);
      this.trace = { id: stage.traceId, stages: [] };
    }
    this.trace.stages.push(nodeOf(stage));
  }

  private checkTree(noun: string, nodes: TreeNode[]): void {
    const knot = findTreeFault(nodes);
    if (knot) this.refuse(`a ${noun} ${knot.fault}`);
  }

  private refuse(cause: string): never {
    throw damagedBackup(this.file, cause);
  }
}

function nodeOf({ id, parentId }: TreeNode): TreeNode {
  return { id, parentId };
}

function faultIn({ table, row }: Entry): string | null {
  try {
    const { issues } = v.safeParse(ROW_SCHEMAS[table], row, { abortEarly: true });
    return issues
      ? `has a wrong or missing value at ${v.getDotPath(issues[0]) ?? 'its top'}`
      : null;
  } catch {
    // The reader of calibrations throws, with advice that is meant for a file of its own.
    return 'holds a calibration that cannot be read';
  }
}
