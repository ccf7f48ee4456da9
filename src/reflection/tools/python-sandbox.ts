import { messageOf } from '../../engine/fault.ts';
import { PYTHON_LIMITS, type PythonEngine, type PythonSandbox } from './python.ts';
import { Overdue, Supervisor, type StartThread } from './supervisor.ts';

export function supervisePython(start: StartThread<PythonEngine>): PythonSandbox {
  const supervisor = new Supervisor('Python', start);
  return {
    call: (call) =>
      supervisor.queue(async (engine) => {
        await supervisor.prepare(PYTHON_LIMITS.startMs, engine.ready(), 'start');
        return supervisor.within(PYTHON_LIMITS.callMs, engine.call(call), (error) => ({
          status: error instanceof Overdue ? 'timed-out' : 'threw',
          message: messageOf(error),
        }));
      }),
    close: () => supervisor.close(),
  };
}
