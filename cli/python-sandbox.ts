import { supervisePython } from '../src/reflection/tools/python-sandbox.ts';
import type { PythonSandbox } from '../src/reflection/tools/python.ts';
import { sandboxThread } from './sandbox-thread.ts';

/** Costs nothing until its first call. */
export function createPythonSandbox(): PythonSandbox {
  return supervisePython(sandboxThread(new URL('./python-sandbox-thread.js', import.meta.url)));
}
