import { SvelteMap } from 'svelte/reactivity';
import { badInput, Fault } from '../../engine/fault.ts';
import type { ModelChoice } from '../../lab/runs/run.ts';
import { lossRows, measureLosses, scoreRows } from '../../lab/tuning/measure.ts';
import type { Ending } from '../../lab/tuning/work.ts';
import { whileRunning } from '../../store/runs/runs.ts';
import {
  addRows,
  deleteCourse,
  loadCourse,
  loadRows,
  saveMeasures,
} from '../../store/tuning/sets.ts';
import { createSqlSandbox } from '../experiments/sql-sandbox.ts';
import { reportFailure } from '../notices.svelte.ts';
import { LiveWork, type Turn } from '../runs/live-work.svelte.ts';

export type JobKind = 'build' | 'score' | 'loss';

const TASKS: Record<JobKind, string> = {
  build: 'build the data set',
  score: 'score the rows',
  loss: 'measure the loss',
};

/** By data set, which has one job at a time. They outlive the screen. */
export const jobs = new SvelteMap<string, { kind: JobKind; work: LiveWork }>();

export function startBuild(id: string): void {
  start(id, 'build', async (turn) => {
    const course = await loadCourse(id);
    if (!course) return 'finished';
    const { teach } = await import('../../lab/tuning/teach.ts');
    const sql = createSqlSandbox();
    const ending = await teach(course, {
      ...turn,
      sql,
      done: await loadRows(id),
      save: async (rows) => void (await addRows(id, rows)),
    }).finally(() => sql.close());
    if (ending === 'finished') await deleteCourse(id);
    return ending;
  });
}

export function startScoring(id: string, model: ModelChoice): void {
  start(id, 'score', async (turn) =>
    scoreRows(await loadRows(id), model, {
      ...turn,
      save: (rows) => saveMeasures(id, 'scores', rows),
    }),
  );
}

export function startLosses(id: string, models: ModelChoice[], holdOut: boolean): void {
  start(id, 'loss', async (turn) =>
    measureLosses(lossRows(await loadRows(id), holdOut), models, {
      ...turn,
      save: (rows) => saveMeasures(id, 'losses', rows),
    }),
  );
}

function start(id: string, kind: JobKind, perform: (turn: Turn) => Promise<Ending>): void {
  if (jobs.has(id)) return;
  const work = new LiveWork();
  jobs.set(id, { kind, work });
  void alone(id, () => work.takeTurn(perform))
    .catch((error: unknown) => {
      if (error instanceof Fault && error.code === 'cancelled') return;
      reportFailure(TASKS[kind], error);
    })
    .finally(() => jobs.delete(id));
}

async function alone(id: string, work: () => Promise<unknown>): Promise<void> {
  let began = false;
  await whileRunning(id, async () => {
    began = true;
    await work();
  });
  if (!began) throw badInput('Another tab is working on this data set. Pause it there first.');
}
