import { supervisePython } from '../../lab/python-supervisor.ts';
import type { PythonSandbox } from '../../lab/python.ts';
import { sandboxThread } from '../sandbox-thread.ts';

/** Costs nothing until its first call. */
export function createPythonSandbox(): PythonSandbox {
  return supervisePython(
    sandboxThread(
      () =>
        new Worker(new URL('../../../workers/python/main.ts', import.meta.url), { type: 'module' }),
    ),
  );
}
