import { supervisePython } from '../src/lab/python-supervisor.ts';
import type { PythonSandbox } from '../src/lab/python.ts';
import { sandboxThread } from './sandbox-thread.ts';

/** Costs nothing until its first call. */
export function createPythonSandbox(): PythonSandbox {
  return supervisePython(sandboxThread(new URL('./python-sandbox-thread.js', import.meta.url)));
}
