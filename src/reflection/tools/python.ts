/** A call of the function `f` that `code` defines. `args` and `expected` may only build plain values. */
export interface PythonCall {
  code: string;
  /** As they would stand between the brackets. */
  args: string;
  /** A Python expression to compare the result with. */
  expected: string;
}

/** A call of a function that `code` defines, as a request gives it. */
export interface PythonExample {
  code: string;
  /** Such as `add(1, 2)`. Its arguments must be literals. */
  call: string;
  /** Text that opens with a literal. */
  expected: string;
}

/** Its result is what it prints. */
export interface PythonProgram {
  code: string;
  /** The local time that the program sees, such as `2024-07-26T09:30`. */
  now: string;
}

export type PythonJob = PythonCall | PythonExample | PythonProgram;

export type PythonResult =
  | { status: 'equal' | 'different' | 'printed'; value: string }
  /** `no-value`: `expected` stands for no plain value, or an example cannot be tried here. */
  | { status: 'threw' | 'timed-out' | 'no-value'; message: string };

/** Runs Python off the main thread, with no network. No call can affect the next or outlast its time. */
export interface PythonSandbox {
  call(job: PythonJob): Promise<PythonResult>;
  close(): void;
}

export type RunPython = PythonSandbox['call'];

export const PYTHON_LIMITS = {
  callMs: 3000,
  /** For loading Python, which is not the call's doing. */
  startMs: 120_000,
  /** Python's own share included. */
  memoryBytes: 128 * 2 ** 20,
  /** Of the code, the arguments and the expected value together. */
  sourceCharacters: 100_000,
  printedCharacters: 1_000_000,
  /** A longer value is compared whole, and reported cut short. */
  valueCharacters: 1000,
};

/** What runs in the sandbox's thread. */
export interface PythonEngine {
  /** Resolves once Python has loaded. */
  ready(): Promise<void>;
  call(job: PythonJob): Promise<PythonResult>;
}

/** A time as the user's clock shows it, in the form that `PythonProgram.now` takes. */
export function localTime(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}
