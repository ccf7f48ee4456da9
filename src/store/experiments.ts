import { Dexie } from 'dexie';
import {
  titleOf,
  type Experiment,
  type FinishedItem,
  type ItemResult,
} from '../lab/experiment/experiment.ts';
import { Fault } from '../reflection/fault.ts';
import { db } from './database.ts';
import { saveTrace } from './traces.ts';

/** What a list shows of an experiment. Its plan may hold whole databases, so that lies apart. */
export interface ExperimentRow extends Pick<Experiment, 'id' | 'createdAt' | 'models'> {
  title: string;
  arms: number;
  /** Counted in items times models. */
  done: number;
  total: number;
  /** Null until it has been worked out for the items that are done. */
  verdict: string | null;
  /** Why the last run stopped, if it broke. */
  fault: string | null;
  /** Known only for a file that was read in this browser. */
  fileOptions: FileOptions | null;
}

/** How the command line would read a file of questions as the set-up form did. */
export interface FileOptions {
  file: string;
  words: string[];
}

export interface ResultRow extends ItemResult {
  experimentId: string;
}

const LOCK_PREFIX = 'second-thought:experiment:';
// A page that reloads may ask for its lock before the old page has let go of it.
const LOCK_PATIENCE_MS = 3000;

export function listExperiments(): Promise<ExperimentRow[]> {
  return db.experiments.orderBy('createdAt').reverse().toArray();
}

export async function loadExperimentRow(id: string): Promise<ExperimentRow | null> {
  return (await db.experiments.get(id)) ?? null;
}

export async function loadPlan(id: string): Promise<Experiment> {
  return (await db.experimentPlans.get(id)) ?? refuseDeleted();
}

export async function loadResults(id: string): Promise<ItemResult[]> {
  const rows = await db.itemResults.where('experimentId').equals(id).toArray();
  return rows.map(({ experimentId, ...result }) => result);
}

export function addExperiment(
  experiment: Experiment,
  fileOptions: FileOptions | null,
): Promise<void> {
  const { id, createdAt, models, arms, items } = experiment;
  return writing(async () => {
    await db.experimentPlans.add(experiment);
    await db.experiments.add({
      id,
      createdAt,
      models,
      title: titleOf(experiment),
      arms: arms.length,
      done: 0,
      total: models.length * items.length,
      verdict: null,
      fault: null,
      fileOptions,
    });
  });
}

/** Stores an item with its traces, whole or not at all. One that is there already stays as it is. */
export function saveItem(experimentId: string, { result, traces }: FinishedItem): Promise<void> {
  return writing(async () => {
    const { done } = (await db.experiments.get(experimentId)) ?? refuseDeleted();
    if (await db.itemResults.get([experimentId, result.model, result.itemId])) return;
    await db.itemResults.add({ ...result, experimentId });
    for (const trace of traces) await saveTrace(trace);
    await db.experiments.update(experimentId, { done: done + 1, verdict: null });
  });
}

/**
 * Takes in a run from elsewhere, in place of any earlier copy; if one item fails, nothing changes.
 * Items are read one at a time, because a run's traces may not fit in memory together.
 */
export function importExperiment(
  experiment: Experiment,
  items: (() => Promise<FinishedItem>)[],
): Promise<void> {
  return writing(async () => {
    await deleteExperiment(experiment.id);
    await addExperiment(experiment, null);
    for (const read of items) await saveItem(experiment.id, await Dexie.waitFor(read()));
  });
}

/** A verdict on `done` items is dropped if more have come in since. */
export async function saveVerdict(id: string, done: number, verdict: string): Promise<void> {
  const outdated = (row: ExperimentRow): boolean => row.done === done && row.verdict !== verdict;
  await db.experiments.where('id').equals(id).and(outdated).modify({ verdict });
}

export async function saveFault(id: string, fault: string | null): Promise<void> {
  await db.experiments.update(id, { fault });
}

export function deleteExperiment(id: string): Promise<void> {
  const tracePrefix = `${id}:`;
  return writing(async () => {
    await db.traces.where('id').startsWith(tracePrefix).delete();
    await db.stages.where('traceId').startsWith(tracePrefix).delete();
    await db.itemResults.where('experimentId').equals(id).delete();
    await db.experimentPlans.delete(id);
    await db.experiments.delete(id);
  });
}

/** Does `work` unless another tab is running this experiment. A tab that dies lets go of it. */
export async function whileRunning(id: string, work: () => Promise<void>): Promise<void> {
  const signal = AbortSignal.timeout(LOCK_PATIENCE_MS);
  await navigator.locks.request(LOCK_PREFIX + id, { signal }, work).catch((error: unknown) => {
    if (error !== signal.reason) throw error;
  });
}

/** The experiments that any tab is running. */
export async function runningIds(): Promise<string[]> {
  const { held = [] } = await navigator.locks.query();
  return held.flatMap(({ name }) =>
    name?.startsWith(LOCK_PREFIX) ? [name.slice(LOCK_PREFIX.length)] : [],
  );
}

function writing(work: () => Promise<void>): Promise<void> {
  const tables = [db.experiments, db.experimentPlans, db.itemResults, db.traces, db.stages];
  return db.transaction('rw', tables, work);
}

function refuseDeleted(): never {
  throw new Fault('cancelled', 'This experiment has been deleted. Start a new one.');
}
