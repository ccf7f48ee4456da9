import { badInput } from '../../engine/fault.ts';
import type { ModelChoice } from '../../lab/runs/run.ts';
import type { JobEnding, JobRequest } from '../../lab/tuning/job.ts';
import { lossRows, measureLosses, scoreRows } from '../../lab/tuning/scoring.ts';
import type { SqlSandbox } from '../../reflection/tools/sql.ts';
import { whileRunning } from '../runs/runs.ts';
import { addRows, deleteBuildPlan, loadBuildPlan, loadRows, saveMeasures } from './sets.ts';

/** What a job needs from its caller. The job saves its own rows. */
type Request = Omit<JobRequest, 'save'>;

/** Runs `job` under the data set's lock, and rejects if another tab holds it. */
export async function withSetLock(setId: string, job: () => Promise<unknown>): Promise<void> {
  let hasLock = false;
  await whileRunning(setId, async () => {
    hasLock = true;
    await job();
  });
  if (!hasLock) throw badInput('Another tab is working on this data set. Pause it there first.');
}

/** Builds the rows that the set's saved plan still lacks, and deletes the plan once it is done. */
export async function buildSet(
  setId: string,
  request: Request,
  sql: SqlSandbox,
): Promise<JobEnding> {
  const plan = await loadBuildPlan(setId);
  if (!plan) return 'finished';
  // The build brings the strategies and checks, which the rest of the screen does not need.
  const { buildRows } = await import('../../lab/tuning/build.ts');
  const ending = await buildRows(plan, {
    ...request,
    sql,
    done: await loadRows(setId),
    save: async (rows) => void (await addRows(setId, rows)),
  });
  if (ending === 'finished') await deleteBuildPlan(setId);
  return ending;
}

export async function scoreSet(
  setId: string,
  model: ModelChoice,
  request: Request,
): Promise<JobEnding> {
  return scoreRows(await loadRows(setId), model, {
    ...request,
    save: (rows) => saveMeasures(setId, 'scores', rows),
  });
}

export async function measureSetLosses(
  setId: string,
  models: ModelChoice[],
  holdOut: boolean,
  request: Request,
): Promise<JobEnding> {
  return measureLosses(lossRows(await loadRows(setId), holdOut), models, {
    ...request,
    save: (rows) => saveMeasures(setId, 'losses', rows),
  });
}
