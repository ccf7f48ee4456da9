import { Dexie, type Table } from 'dexie';
import { Fault } from '../../engine/fault.ts';
import type { Experiment, ItemResult } from '../../lab/experiments/experiment.ts';
import { titleOf, type Finished, type RunPlan, type RunResult } from '../../lab/runs/run.ts';
import type { FileOptions } from '../../lab/runs/uploads.ts';
import { db, type ResultKey, type RunRow } from '../database.ts';
import { saveTrace } from '../traces.ts';

interface Layout<Plan> {
  /** The word for one run in messages. */
  noun: string;
  tables: Record<'rows' | 'plans' | 'results', string>;
  /** The field of a stored result that holds its run's id. */
  owner: string;
  countArms(plan: Plan): number;
}

const LOCK_PREFIX = 'second-thought:experiment:';
// A page that reloads may ask for its lock before the old page has let go of it.
const LOCK_TIMEOUT_MS = 3000;

/** The saved runs of one kind. */
export class RunStore<Plan extends RunPlan = RunPlan, Result extends RunResult = RunResult> {
  private readonly layout: Layout<Plan>;
  private readonly rows: Table<RunRow, string>;
  private readonly plans: Table;
  private readonly results: Table;

  constructor(layout: Layout<Plan>) {
    this.layout = layout;
    this.rows = db.table(layout.tables.rows);
    this.plans = db.table(layout.tables.plans);
    this.results = db.table(layout.tables.results);
  }

  get noun(): string {
    return this.layout.noun;
  }

  list(): Promise<RunRow[]> {
    return this.rows.orderBy('createdAt').reverse().toArray();
  }

  async loadRow(id: string): Promise<RunRow | null> {
    return (await this.rows.get(id)) ?? null;
  }

  async loadPlan(id: string): Promise<Plan> {
    return (await this.plans.get(id)) ?? this.refuseDeleted();
  }

  async loadResults(id: string): Promise<Result[]> {
    const rows = await this.results.where(this.layout.owner).equals(id).toArray();
    return rows.map(({ [this.layout.owner]: owner, ...result }) => result);
  }

  add(plan: Plan, fileOptions: FileOptions | null): Promise<void> {
    const { id, createdAt, models, items } = plan;
    return this.writing(async () => {
      await this.plans.add(plan);
      await this.rows.add({
        id,
        createdAt,
        models,
        title: titleOf(plan),
        arms: this.layout.countArms(plan),
        done: 0,
        total: models.length * items.length,
        verdict: null,
        fault: null,
        fileOptions,
      });
    });
  }

  /** Stores an item and its traces in one transaction. An item that is stored already is kept. */
  saveItem(id: string, { result, traces }: Finished<Result>): Promise<void> {
    return this.writing(async () => {
      const { done } = (await this.rows.get(id)) ?? this.refuseDeleted();
      if (await this.results.get([id, result.model, result.itemId])) return;
      await this.results.add({ ...result, [this.layout.owner]: id });
      for (const trace of traces) await saveTrace(trace);
      await this.rows.update(id, { done: done + 1, verdict: null });
    });
  }

  /** Lets `change` alter one saved result in place. */
  editResult(key: ResultKey, change: (result: Result) => void): Promise<void> {
    return this.writing(async () => {
      const result = (await this.results.get(key)) ?? this.refuseDeleted();
      change(result);
      await this.results.put(result);
      const { id, edits = 0 } = (await this.rows.get(key[0]))!;
      await this.rows.update(id, { edits: edits + 1, verdict: null });
    });
  }

  /**
   * Imports a run in place of any earlier copy. If one item fails, nothing changes. Items are read
   * one at a time, because a run's traces may not fit in memory together.
   */
  importRun(plan: Plan, items: (() => Promise<Finished<Result>>)[]): Promise<void> {
    return this.writing(async () => {
      await this.delete(plan.id);
      await this.add(plan, null);
      for (const read of items) await this.saveItem(plan.id, await Dexie.waitFor(read()));
    });
  }

  /** A verdict on `done` items is dropped if more have come in since. */
  async saveVerdict(id: string, done: number, verdict: string): Promise<void> {
    const outdated = (row: RunRow): boolean => row.done === done && row.verdict !== verdict;
    await this.rows.where('id').equals(id).and(outdated).modify({ verdict });
  }

  async saveFault(id: string, fault: string | null): Promise<void> {
    await this.rows.update(id, { fault });
  }

  delete(id: string): Promise<void> {
    const tracePrefix = `${id}:`;
    return this.writing(async () => {
      await db.traces.where('id').startsWith(tracePrefix).delete();
      await db.stages.where('traceId').startsWith(tracePrefix).delete();
      await this.results.where(this.layout.owner).equals(id).delete();
      await this.plans.delete(id);
      await this.rows.delete(id);
    });
  }

  protected writing(work: () => Promise<void>): Promise<void> {
    return db.transaction('rw', [this.rows, this.plans, this.results, db.traces, db.stages], work);
  }

  private refuseDeleted(): never {
    throw new Fault('cancelled', `This ${this.noun} has been deleted. Start a new one.`);
  }
}

/**
 * Does `work` under the run's lock, or nothing if another tab holds it. A closed tab releases it.
 */
export async function whileRunning(id: string, work: () => Promise<void>): Promise<void> {
  const signal = AbortSignal.timeout(LOCK_TIMEOUT_MS);
  await navigator.locks.request(LOCK_PREFIX + id, { signal }, work).catch((error: unknown) => {
    if (error !== signal.reason) throw error;
  });
}

/** The ids of the runs that are going on in any tab. */
export async function runningIds(): Promise<string[]> {
  const { held = [] } = await navigator.locks.query();
  return held.flatMap(({ name }) =>
    name?.startsWith(LOCK_PREFIX) ? [name.slice(LOCK_PREFIX.length)] : [],
  );
}

export const experimentStore = new RunStore<Experiment, ItemResult>({
  noun: 'experiment',
  tables: { rows: 'experiments', plans: 'experimentPlans', results: 'itemResults' },
  owner: 'experimentId',
  countArms: ({ arms }) => arms.length,
});
