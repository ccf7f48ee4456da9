import type { WorkerLike } from '../../engine/hosts/spawn.ts';
import { startWorker } from '#start-worker';
import { messageOf } from '../../engine/fault.ts';
import { PYTHON_LIMITS, type PythonEngine, type PythonSandbox } from './python.ts';
import { Overdue, Supervisor } from './supervisor.ts';

const startPython = (): WorkerLike =>
  startWorker(
    'python',
    () =>
      new Worker(new URL('../../../workers/python.worker.ts', import.meta.url), { type: 'module' }),
  );

/** Costs nothing until its first call. */
export function createPythonSandbox(start = startPython): PythonSandbox {
  const supervisor = new Supervisor<PythonEngine>('Python', start);
  return {
    call: (job) =>
      supervisor.queue(async (engine) => {
        await supervisor.prepare(PYTHON_LIMITS.startMs, engine.ready(), 'start');
        return supervisor.within(PYTHON_LIMITS.callMs, engine.call(job), (error) => ({
          status: error instanceof Overdue ? 'timed-out' : 'threw',
          message: messageOf(error),
        }));
      }),
    close: () => supervisor.close(),
  };
}
