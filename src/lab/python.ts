/** A call of the function `f` that `code` defines. */
export interface PythonCall {
  code: string;
  /** As they would stand between the brackets. */
  args: string;
  /** A Python expression to compare the result with. */
  expected: string;
}

export type PythonResult =
  | { status: 'equal' | 'different'; value: string }
  | { status: 'threw' | 'timed-out'; message: string };

/** Runs Python off the main thread, with no network. No call can affect the next or outlast its time. */
export interface PythonSandbox {
  call(call: PythonCall): Promise<PythonResult>;
  close(): void;
}
