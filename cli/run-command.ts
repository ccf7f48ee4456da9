import { Option } from 'commander';
import { messageOf } from '../src/engine/fault.ts';
import type { Experiment } from '../src/lab/experiments/experiment.ts';
import type { QueueRequest } from '../src/lab/runs/queue.ts';
import { titleOf, type Finished, type RunPlan } from '../src/lab/runs/run.ts';
import type { PlanDirectory, Saved } from './run-directory.ts';
import { clearStatus, printLine, showProgress } from './terminal.ts';

type Request<F extends Finished> = Omit<QueueRequest<F>, 'finished'> & { finished: F['result'][] };

export function outOption(): Option {
  return new Option('--out <folder>', 'save each item as it ends; the same command then resumes');
}

export function noteShortfall(plan: RunPlan & Pick<Experiment, 'source'>, limit = 0): void {
  if (plan.items.length >= limit) return;
  printLine(`${titleOf(plan)} has only ${plan.items.length} items, so all of them run.`);
}

/** Runs what `directory` has left of an experiment or a probe, until the end, a fault or Ctrl+C. */
export async function carryOut<P extends RunPlan, F extends Finished>(
  asked: P,
  directory: PlanDirectory<P, F> | null,
  loadModels: Request<F>['loadModels'],
  run: (plan: P, request: Request<F>) => Promise<'finished' | 'paused'>,
): Promise<Saved<P, F> & { complete: boolean }> {
  const unlock = await directory?.lock();
  return runRest(asked, directory, loadModels, run).finally(unlock);
}

async function runRest<P extends RunPlan, F extends Finished>(
  ...[asked, directory, loadModels, run]: Parameters<typeof carryOut<P, F>>
): Promise<Saved<P, F> & { complete: boolean }> {
  const { plan, results } = (await directory?.begin(asked)) ?? { plan: asked, results: [] };
  if (results.length > 0) printLine(`Resuming: ${results.length} items are done already.`);

  const pause = new AbortController();
  process.once('SIGINT', () => pause.abort());
  const ending = await run(plan, {
    finished: [...results],
    loadModels,
    signal: pause.signal,
    onProgress: showProgress,
    async save(item) {
      await directory?.save(item);
      results.push(item.result);
    },
  }).catch((error: unknown) => {
    // With no folder, what has finished would be lost with the error.
    if (directory || results.length === 0) throw error;
    printLine(`error: ${messageOf(error)}`);
    return 'failed';
  });
  clearStatus();
  if (ending !== 'finished') {
    printLine(
      directory ? 'Paused. The same command resumes.' : 'Stopped. --out would let it resume.',
    );
    process.exitCode = ending === 'paused' ? 130 : 1;
  }
  return { plan, results, complete: ending === 'finished' };
}
