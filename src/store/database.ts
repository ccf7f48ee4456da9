import { Dexie, type Table, type Transaction } from 'dexie';
import type { ClassFile } from '../lab/probes/classroom/hand-in.ts';
import type { Experiment } from '../lab/experiments/experiment.ts';
import type { Judgement } from '../lab/insights/judging/judgement.ts';
import type { Baseline } from '../lab/insights/baseline.ts';
import type { TraceFacts } from '../lab/insights/facts.ts';
import type { Probe } from '../lab/probes/probe.ts';
import type { Use } from '../reflection/gate/budget.ts';
import type { Calibration } from '../reflection/gate/calibration.ts';
import type { Conversation } from './conversations.ts';
import type { ResultRow } from './experiments.ts';
import type { Memory } from './memories.ts';
import type { ChatMessage } from './message-tree.ts';
import type { ProbeResultRow } from './probes.ts';
import type { Rating } from './ratings.ts';
import type { ResultKey, RunRow } from './runs.ts';
import type { SearchPostings, SearchRange, SearchWords } from './search-ranges.ts';
import type { Source } from './sources.ts';
import type { StageRow, TraceRow } from './traces.ts';
import type { TuningCourse, TuningRow, TuningSet } from './tuning.ts';

interface Tables {
  conversations: Table<Conversation, string>;
  messages: Table<ChatMessage, string>;
  traces: Table<TraceRow, string>;
  stages: Table<StageRow, [traceId: string, position: number]>;
  ratings: Table<Rating, [traceId: string, stageId: string]>;
  preferences: Table<{ key: string; value: unknown }, string>;
  experiments: Table<RunRow, string>;
  experimentPlans: Table<Experiment, string>;
  itemResults: Table<ResultRow, ResultKey>;
  calibrations: Table<Calibration, [model: string, precision: string]>;
  gateUse: Table<Use & { model: string }, number>;
  probes: Table<RunRow, string>;
  probePlans: Table<Probe, string>;
  probeResults: Table<ProbeResultRow, ResultKey>;
  classFiles: Table<ClassFile, string>;
  memories: Table<Memory, string>;
  traceFacts: Table<TraceFacts, string>;
  tuningSets: Table<TuningSet, string>;
  tuningRows: Table<TuningRow, [setId: string, id: string]>;
  tuningCourses: Table<TuningCourse, string>;
  sources: Table<Source, string>;
  baselines: Table<Baseline, string>;
  searchRanges: Table<SearchRange, string>;
  searchWords: Table<SearchWords, string>;
  searchPostings: Table<SearchPostings, string>;
  judgements: Table<Judgement, string>;
}

export const db = new Dexie('second-thought') as Dexie & Tables;

db.version(1).stores({
  conversations: 'id, updatedAt',
  messages: 'id, conversationId',
  traces: 'id',
  stages: '[traceId+position], traceId',
  ratings: '[traceId+stageId], traceId',
  preferences: 'key',
  experiments: 'id, createdAt',
  experimentPlans: 'id',
  itemResults: '[experimentId+model+itemId], experimentId',
});

db.version(2)
  .stores({
    calibrations: '[model+precision]',
    gateUse: '++id, model',
  })
  .upgrade(migrateTo(2));

db.version(3).stores({
  probes: 'id, createdAt',
  probePlans: 'id',
  probeResults: '[probeId+model+itemId], probeId',
});

db.version(4).stores({ classFiles: 'id' });

db.version(5).stores({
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

function migrateTo(version: number): (transaction: Transaction) => Promise<void> {
  return async (transaction) => {
    // Loaded only by an older database, since the first screen can do without them.
    const { migrateTables } = await Dexie.waitFor(import('./migrations.ts'));
    await migrateTables(transaction, version);
  };
}

/** All but the search index, which is built from the others and so stays out of backups. */
export function backedUpTables(): Table[] {
  return db.tables.filter(({ name }) => !name.startsWith('search'));
}
