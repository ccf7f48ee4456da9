import type { PyodideAPI, PyodideConfig } from 'pyodide';
import { messageOf } from '../../engine/fault.ts';
import { PYTHON_LIMITS, type PythonJob, type PythonEngine, type PythonResult } from './python.ts';

type HostFunction = (...args: number[]) => unknown;

/** All that Python may ask of JavaScript during a call. The files are Pyodide's own, in memory. */
const HARMLESS = new Set([
  // The interpreter's own calls.
  '_PyEM_TrampolineCall_JS',
  '_Py_CheckEmscriptenSignals_Helper',
  // Clocks and chance.
  'clock_res_get',
  'clock_time_get',
  'emscripten_date_now',
  'emscripten_get_now',
  '_gmtime_js',
  '_localtime_js',
  '_mktime_js',
  '_timegm_js',
  '_tzset_js',
  'random_get',
  // What an import needs.
  '__syscall_fcntl64',
  '__syscall_fstat64',
  '__syscall_getcwd',
  '__syscall_getdents64',
  '__syscall_ioctl',
  '__syscall_lstat64',
  '__syscall_newfstatat',
  '__syscall_stat64',
  '_try_fcntl64',
  'emscripten_get_heap_max',
  'fd_close',
  'fd_fdstat_get',
  'fd_read',
  'fd_seek',
]);

const NOT_PERMITTED = -63;
// O_WRONLY, O_RDWR, O_CREAT and O_TRUNC.
const WRITING = 0o1 | 0o2 | 0o100 | 0o1000;
const LIBRARY = /^\/lib\/python\d+\.zip$/;

/**
 * WebAssembly reaches its host only through the functions that it imports. The gate stands in front
 * of them all, so what it refuses is out of reach whatever the Python code gets hold of.
 */
class Gate {
  /** Set while a call runs: reads a string from Python's memory. */
  #textAt: ((address: number) => string) | null = null;

  guard(imports: WebAssembly.Imports): WebAssembly.Imports {
    const guardAll = (members: WebAssembly.ModuleImports): WebAssembly.ModuleImports =>
      mapValues(members, (member, name) =>
        typeof member === 'function' && !HARMLESS.has(name)
          ? this.#guardOne(name, member as HostFunction)
          : member,
      );
    return {
      ...imports,
      env: guardAll(imports.env),
      wasi_snapshot_preview1: guardAll(imports.wasi_snapshot_preview1),
    };
  }

  whileShut<T>(textAt: (address: number) => string, work: () => T): T {
    this.#textAt = textAt;
    try {
      return work();
    } finally {
      this.#textAt = null;
    }
  }

  #guardOne(name: string, original: HostFunction): HostFunction {
    return (...args) => {
      if (!this.#textAt) return original(...args);
      // `time.sleep` asks whether it may give way to JavaScript.
      if (name === 'can_run_sync_js') return false;
      if (name === 'emscripten_resize_heap') {
        // In one step, since Emscripten would round a smaller one up past the limit.
        return args[0] >>> 0 <= PYTHON_LIMITS.memoryBytes && original(PYTHON_LIMITS.memoryBytes);
      }
      if (name === '__syscall_openat') {
        const [, path, flags] = args;
        const isAllowed = LIBRARY.test(this.#textAt(path)) && !(flags & WRITING);
        return isAllowed ? original(...args) : NOT_PERMITTED;
      }
      throw new Error(`It asked for something that the sandbox does not allow (${name}).`);
    };
  }
}

function mapValues<T>(
  record: Record<string, T>,
  change: (value: T, key: string) => T,
): Record<string, T> {
  return Object.fromEntries(
    Object.entries(record).map(([key, value]) => [key, change(value, key)]),
  );
}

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
    call: async (job) => (await loading)(job),
  };
}

async function load(parts: PythonParts): Promise<(job: PythonJob) => PythonResult> {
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

  return (job) => {
    if (Object.values(job).join('').length > PYTHON_LIMITS.sourceCharacters) {
      return threw(`It is longer than ${PYTHON_LIMITS.sourceCharacters} characters.`);
    }
    const request = JSON.stringify({ ...job, limits: PYTHON_LIMITS });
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
  if (status === 'equal' || status === 'different' || status === 'printed')
    return { status, value: text };
  return status === 'no-value' ? { status, message: text } : threw(text);
}

function threw(message: string): PythonResult {
  return { status: 'threw', message };
}
