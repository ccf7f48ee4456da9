import type { Value } from './values.ts';

export type MistakeKind =
  | 'arithmetic slip'
  | 'off by one'
  | 'misread constant'
  | 'wrong operation'
  | 'wrong end'
  | 'wrong branch'
  | 'omitted step'
  | 'not undone';

/** One thing done to a value, rightly or not. */
export interface Move {
  /** Such as "add 3". */
  says: string;
  /** The Python expression that does it to `subject`. */
  code(subject: string): string;
  run(value: Value): Value | undefined;
}

export interface Operation extends Move {
  /** What a careless reader might do in its place. What is left out is as in the operation itself. */
  mistakes(): Partial<Record<MistakeKind, Partial<Move>>>;
  /** Finds an input from a result. The generator checks that the input works. */
  inverse?(): Operation;
}

/** A line of a function, or a pass of its loop. */
export interface Step {
  /** Completes "For ..." and "To undo ...". */
  about: string;
  operation: Operation;
  /** Under a condition: the step as it would be if that came out the other way. */
  otherBranch?: Step;
}

/** A function with one argument, and the steps that it takes on it. */
export interface Program {
  code: string;
  argument: Value;
  /** The value that the first step works on, where that is not the argument. */
  start?: Value;
  steps: Step[];
}
