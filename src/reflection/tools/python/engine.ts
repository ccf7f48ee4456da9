import type { PyodideAPI, PyodideConfig } from 'pyodide';
import { PYTHON_LIMITS, type PythonCall, type PythonEngine, type PythonResult } from '../python.ts';
import { messageOf } from '../../../engine/fault.ts';
import { Gate } from './gate.ts';

export interface PythonParts {
  loadPyodide(options: PyodideConfig): Promise<PyodideAPI>;
  createModule: NonNullable<PyodideConfig['createPyodideModule']>;
  /** The text of harness.py. */
  harness: string;
}

/** What is used of the Emscripten module under Pyodide. */
interface Runtime {
  HEAPU8: Uint8Array;
  FS: { streams: unknown[]; close(stream: unknown): void };
  stackSave(): number;
  stackRestore(top: number): void;
  stringToNewUTF8(text: string): number;
  UTF8ToString(address: number): string;
  _sbrk(increment: number): number;
  _PyUnicode_FromString(address: number): number;
  _PyUnicode_AsUTF8(text: number): number;
  _PyObject_CallOneArg(callable: number, argument: number): number;
}

const WAYS_OUT = [
  'BroadcastChannel',
  'EventSource',
  'WebSocket',
  'WebSocketStream',
  'WebTransport',
  'Worker',
  'XMLHttpRequest',
  'caches',
  'fetch',
  'importScripts',
  'indexedDB',
  'navigator',
  'require',
];

/** Takes over the thread that it runs in. */
export function createPythonEngine(parts: PythonParts | Promise<PythonParts>): PythonEngine {
  const loading = Promise.resolve(parts).then(load);
  return {
    ready: async () => void (await loading),
    call: async (call) => (await loading)(call),
  };
}

async function load(parts: PythonParts): Promise<(call: PythonCall) => PythonResult> {
  const gate = new Gate();
  const pyodide = await parts.loadPyodide({
    jsglobals: Object.create(null),
    // Left out, these would be the host's own.
    stdin: () => null,
    stdout: () => {},
    stderr: () => {},
    // So that a set has the same order on every run.
    env: { PYTHONHASHSEED: '0' },
    createPyodideModule: (settings) =>
      parts.createModule({
        ...settings,
        instantiateWasm: (imports, done) => settings.instantiateWasm!(gate.guard(imports), done),
      }),
  });
  pyodide.runPython(parts.harness);
  const respond: number = pyodide.runPython('id(respond)');
  const runtime = (pyodide as unknown as { _module: Runtime })._module;
  const rewind = rememberState(runtime);
  removeWaysOut();

  // Through Python's C API, because Pyodide's own way of calling needs the gate open.
  const exchange = (request: string): string => {
    const argument = runtime._PyUnicode_FromString(runtime.stringToNewUTF8(request));
    const reply = runtime._PyObject_CallOneArg(respond, argument);
    if (!reply) throw new Error('It left Python unable to report a result.');
    return runtime.UTF8ToString(runtime._PyUnicode_AsUTF8(reply));
  };

  return ({ code, args, expected }) => {
    if (code.length + args.length + expected.length > PYTHON_LIMITS.sourceCharacters) {
      return threw(`It is longer than ${PYTHON_LIMITS.sourceCharacters} characters.`);
    }
    const request = JSON.stringify({ code, args, expected, limits: PYTHON_LIMITS });
    try {
      return resultOf(gate.whileShut(runtime.UTF8ToString, () => exchange(request)));
    } catch (error) {
      return threw(messageOf(error));
    } finally {
      rewind();
    }
  };
}

/**
 * All of Python's state is its memory, its stack pointer and its open files. Putting those back
 * undoes whatever a call did, even one that was cut off half-way.
 */
function rememberState(runtime: Runtime): () => void {
  const memory = runtime.HEAPU8.slice(0, runtime._sbrk(0));
  const stackTop = runtime.stackSave();
  const closeFiles = (): void => {
    for (const stream of runtime.FS.streams) if (stream) runtime.FS.close(stream);
  };
  // Standard input and output go too.
  closeFiles();
  return () => {
    runtime.HEAPU8.set(memory);
    runtime.stackRestore(stackTop);
    closeFiles();
  };
}

/** A second line of defence, behind the gate. */
function removeWaysOut(): void {
  for (let scope = globalThis; scope; scope = Object.getPrototypeOf(scope)) {
    for (const name of WAYS_OUT) Reflect.deleteProperty(scope, name);
  }
}

function resultOf(reply: string): PythonResult {
  const [status] = reply.split(' ', 1);
  const text = reply.slice(status.length + 1);
  if (status === 'equal' || status === 'different') return { status, value: text };
  return status === 'no-value' ? { status, message: text } : threw(text);
}

function threw(message: string): PythonResult {
  return { status: 'threw', message };
}
