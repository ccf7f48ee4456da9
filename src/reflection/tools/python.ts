/** A call of the function `f` that `code` defines. `args` and `expected` may only build plain values. */
export interface PythonCall {
  code: string;
  /** As they would stand between the brackets. */
  args: string;
  /** A Python expression to compare the result with. */
  expected: string;
}

export type PythonResult =
  | { status: 'equal' | 'different'; value: string }
  /** `no-value`: `expected` stands for no plain value, so `f` was not called. */
  | { status: 'threw' | 'timed-out' | 'no-value'; message: string };

/** Runs Python off the main thread, with no network. No call can affect the next or outlast its time. */
export interface PythonSandbox {
  call(call: PythonCall): Promise<PythonResult>;
  close(): void;
}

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
  call(call: PythonCall): Promise<PythonResult>;
}
