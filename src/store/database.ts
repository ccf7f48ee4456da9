import { Dexie, liveQuery, type Table, type Transaction } from 'dexie';
import type { Experiment, ItemResult } from '../lab/experiments/experiment.ts';
import type { Baseline } from '../lab/insights/baseline.ts';
import type { Reveal } from '../lab/insights/blind.ts';
import type { TraceFacts } from '../lab/insights/facts.ts';
import type { Judgement } from '../lab/insights/judge.ts';
import type { ClassFile } from '../lab/probes/classroom/hand-in.ts';
import type { Probe, ProbeResult } from '../lab/probes/probe.ts';
import type { ModelChoice } from '../lab/runs/run.ts';
import type { FileOptions } from '../lab/runs/uploads.ts';
import type { BuildPlan } from '../lab/tuning/build.ts';
import type { Row } from '../lab/tuning/row.ts';
import type { RowFilter } from '../lab/tuning/trl.ts';
import type { GatedReply } from '../reflection/gate/budget.ts';
import type { Calibration } from '../reflection/gate/calibration.ts';
import type { SourceDocument } from '../reflection/retrieval/documents/document.ts';
import type { MemoryEntry } from '../reflection/retrieval/memory.ts';
import type { Stage, Trace } from '../reflection/trace.ts';

export interface Conversation {
  id: string;
  title: string;
  createdAt: number;
  updatedAt: number;
  /** The open branch runs through this message. */
  throughId: string | null;
  /** The `throughId` of each branch that the user has left, oldest first. */
  leftIds?: string[];
  /** How many messages it has on all its branches. */
  length: number;
}

export interface ChatMessage {
  /** A reply shares its id with its trace. */
  id: string;
  conversationId: string;
  parentId: string | null;
  /** The position in the conversation, so that the order never depends on the clock. */
  sequence: number;
  role: 'user' | 'assistant';
  /** What the user typed, or the version of the reply that stands. */
  text: string;
  /** The version of a reply that the user chose; null leaves it to the strategy. */
  chosenId: string | null;
  /** True for a reply that may be shown only if it passes its checks. */
  held?: boolean;
  /** Set on a reply of a blind test once the user may know its arm. */
  reveal?: Reveal;
  /** Set on a reply whose conversation had outgrown the context window. */
  leftOut?: LeftOut;
}

/** The oldest messages of a branch, which a model with this context window did not read. */
interface LeftOut {
  messages: number;
  contextLength: number;
}

/** The user's thumb on one version of a reply. */
export interface Rating {
  traceId: string;
  stageId: string;
  thumb: 'up' | 'down';
  note: string;
  ratedAt: number;
}

type TraceRow = Omit<Trace, 'stages'>;

export interface StageRow extends Omit<Stage, 'lead' | 'tokens'> {
  traceId: string;
  position: number;
  leadLength: number;
  /** The prefilled tokens, then the generated ones. See token-packing.ts. */
  packedTokens: Uint8Array;
}

/** A remembered correction. It outlives the chat that it came from. */
export interface Memory extends MemoryEntry {
  id: string;
  createdAt: number;
  isOn: boolean;
  /** The reply that it was learned from. */
  traceId?: string;
  /** The attached files that a note corrects. It is recalled only beside one of them, if there are any. */
  files?: { name: string; fingerprint: string }[];
  /** The question's embedding as float32 bytes. It is absent until the embedding model has run. */
  embedding?: Uint8Array;
}

export interface Source extends SourceDocument {
  id: string;
  conversationId: string;
  addedAt: number;
  /** The passages' embeddings as int8, [passages, width]. They are absent until all are made. */
  vectors?: Uint8Array;
}

/** What a list shows of a run. The plan may hold whole databases, so it has a table of its own. */
export interface RunRow extends Pick<Experiment, 'id' | 'createdAt' | 'models'> {
  title: string;
  arms: number;
  /** `done` and `total` count pairs of an item and a model. */
  done: number;
  total: number;
  /** How often the user has changed a saved result. */
  edits?: number;
  /** Null until the verdict has been computed for the items that are done. */
  verdict: string | null;
  /** The error that stopped the run, if one did. */
  fault: string | null;
  /** Null unless the questions came from a file that was read in this browser. */
  fileOptions: FileOptions | null;
}

export type ResultKey = [runId: string, model: number, itemId: string];

export interface TuningSet extends RowFilter {
  id: string;
  name: string;
  createdAt: number;
  /** The number of rows, dropped ones included. */
  length: number;
  /** The model to be tuned, which scores the rows. */
  student: ModelChoice | null;
  adapter: ModelChoice | null;
}

interface TuningRow extends Row {
  setId: string;
  position: number;
}

/** The plan of an unfinished build. It has its set's id, and is deleted when the build ends. */
export interface StoredBuildPlan extends BuildPlan {
  id: string;
}

interface Tables {
  conversations: Table<Conversation, string>;
  messages: Table<ChatMessage, string>;
  traces: Table<TraceRow, string>;
  stages: Table<StageRow, [traceId: string, position: number]>;
  ratings: Table<Rating, [traceId: string, stageId: string]>;
  preferences: Table<{ key: string; value: unknown }, string>;
  experiments: Table<RunRow, string>;
  experimentPlans: Table<Experiment, string>;
  itemResults: Table<ItemResult & { experimentId: string }, ResultKey>;
  calibrations: Table<Calibration, [model: string, precision: string]>;
  gateUse: Table<GatedReply & { model: string }, number>;
  probes: Table<RunRow, string>;
  probePlans: Table<Probe, string>;
  probeResults: Table<ProbeResult & { probeId: string }, ResultKey>;
  classFiles: Table<ClassFile, string>;
  memories: Table<Memory, string>;
  traceFacts: Table<TraceFacts, string>;
  tuningSets: Table<TuningSet, string>;
  tuningRows: Table<TuningRow, [setId: string, id: string]>;
  tuningCourses: Table<StoredBuildPlan, string>;
  sources: Table<Source, string>;
  baselines: Table<Baseline, string>;
  judgements: Table<Judgement, string>;
}

export const db = new Dexie('second-thought') as Dexie & Tables;

// Version 5 is the oldest that was released.
db.version(5).stores({
  conversations: 'id, updatedAt',
  messages: 'id, conversationId',
  traces: 'id',
  stages: '[traceId+position], traceId',
  ratings: '[traceId+stageId], traceId',
  preferences: 'key',
  experiments: 'id, createdAt',
  experimentPlans: 'id',
  itemResults: '[experimentId+model+itemId], experimentId',
  calibrations: '[model+precision]',
  gateUse: '++id, model',
  probes: 'id, createdAt',
  probePlans: 'id',
  probeResults: '[probeId+model+itemId], probeId',
  classFiles: 'id',
  memories: 'id, createdAt',
  sources: 'id, conversationId',
  judgements: 'traceId',
  traceFacts: 'id',
  tuningSets: 'id, createdAt',
  tuningRows: '[setId+id], setId',
  tuningCourses: 'id',
  baselines: 'id',
  searchRanges: 'id, upTo',
  searchWords: 'id',
  searchPostings: 'id',
});

db.version(6).upgrade(migrateTo(6));

// Search no longer keeps an index. Backups never held it.
db.version(7).stores({ searchRanges: null, searchWords: null, searchPostings: null });

function migrateTo(version: number): (transaction: Transaction) => Promise<void> {
  return async (transaction) => {
    // Only an older database loads the migrations, which keeps them off the first screen.
    const { migrateTables } = await Dexie.waitFor(import('./migrations.ts'));
    await migrateTables(transaction, version);
  };
}

/** Runs a query now, and again whenever any tab changes what it read. Returns a way to stop. */
export function watch<T>(
  query: () => Promise<T>,
  next: (value: T) => void,
  error: (error: unknown) => void,
): () => void {
  // Dexie follows a query across its awaits only when the function itself is async.
  const subscription = liveQuery(async () => query()).subscribe({ next, error });
  return () => subscription.unsubscribe();
}
