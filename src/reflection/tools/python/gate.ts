import { PYTHON_LIMITS } from '../python.ts';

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
export class Gate {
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
