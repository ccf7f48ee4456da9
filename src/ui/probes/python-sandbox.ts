import { supervisePython } from '../../reflection/tools/python-sandbox.ts';
import type { PythonSandbox } from '../../reflection/tools/python.ts';
import { sandboxThread } from '../sandbox-thread.ts';

/** Costs nothing until its first call. */
export function createPythonSandbox(): PythonSandbox {
  return supervisePython(
    sandboxThread(
      () =>
        new Worker(new URL('../../../workers/python.worker.ts', import.meta.url), {
          type: 'module',
        }),
    ),
  );
}
