import { SvelteMap } from 'svelte/reactivity';
import { Fault } from '../../engine/fault.ts';
import type { ModelChoice } from '../../lab/runs/run.ts';
import type { JobEnding } from '../../lab/tuning/job.ts';
import { createSqlSandbox } from '../../reflection/tools/sql-sandbox.ts';
import { buildSet, measureSetLosses, scoreSet, withSetLock } from '../../store/tuning/jobs.ts';
import { reportFailure } from '../notices.svelte.ts';
import { LiveWork, type Turn } from '../runs/live-work.svelte.ts';

export type JobKind = 'build' | 'score' | 'loss';

const TASKS: Record<JobKind, string> = {
  build: 'build the data set',
  score: 'score the rows',
  loss: 'measure the loss',
};

/** The running jobs by data set, which has one at a time. They outlive the screen. */
export const jobs = new SvelteMap<string, { kind: JobKind; work: LiveWork }>();

export function startBuild(id: string): void {
  start(id, 'build', (turn) => {
    const sql = createSqlSandbox();
    return buildSet(id, turn, sql).finally(() => sql.close());
  });
}

export function startScoring(id: string, model: ModelChoice): void {
  start(id, 'score', (turn) => scoreSet(id, model, turn));
}

export function startLosses(id: string, models: ModelChoice[], holdOut: boolean): void {
  start(id, 'loss', (turn) => measureSetLosses(id, models, holdOut, turn));
}

function start(id: string, kind: JobKind, perform: (turn: Turn) => Promise<JobEnding>): void {
  if (jobs.has(id)) return;
  const work = new LiveWork();
  jobs.set(id, { kind, work });
  void withSetLock(id, () => work.takeTurn(perform))
    .catch((error: unknown) => {
      if (error instanceof Fault && error.code === 'cancelled') return;
      reportFailure(TASKS[kind], error);
    })
    .finally(() => jobs.delete(id));
}
