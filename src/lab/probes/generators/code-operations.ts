// The Python operations that generated functions are made of, each with its inverse and its likely
// mistakes.
export type Value = number | string | number[] | string[];
type Sequence = Exclude<Value, number>;

/** Writes a value as a Python literal. No string here holds a quote or a backslash. */
export function literal(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  return typeof value === 'string' ? `'${value}'` : String(value);
}

/** Returns the variable name for a value of this type. */
export function nameFor(value: Value): string {
  if (Array.isArray(value)) return typeof value[0] === 'string' ? 'words' : 'nums';
  return typeof value === 'string' ? 's' : 'x';
}

/**
 * JavaScript and Python agree, and no operation fails, on values that are not negative or empty.
 */
export function isSafeValue(value: Value | undefined): value is Value {
  if (typeof value === 'number') return Number.isInteger(value) && value >= 0;
  if (Array.isArray(value)) return value.length > 0 && value.every(isSafeValue);
  return Boolean(value);
}

function joined(first: Sequence, second: Sequence): Sequence {
  return typeof first === 'string' ? first + second : ([...first, ...second] as Sequence);
}

function reversed(sequence: Sequence): Sequence {
  return typeof sequence === 'string' ? [...sequence].reverse().join('') : sequence.toReversed();
}

export type MistakeKind =
  | 'arithmetic slip'
  | 'off by one'
  | 'misread constant'
  | 'wrong operation'
  | 'wrong end'
  | 'wrong branch'
  | 'omitted step'
  | 'not undone';

/** One thing done to a value, correctly or not. */
export interface Action {
  /** Words such as "add 3". */
  description: string;
  /** Returns the Python expression that applies the action to `subject`. */
  code(subject: string): string;
  run(value: Value): Value | undefined;
}

export interface Operation extends Action {
  /** What a careless reader might do instead. Each mistake overrides parts of the action. */
  mistakes(): Partial<Record<MistakeKind, Partial<Action>>>;
  /** Finds an input from a result. The generator checks that the input works. */
  inverse?(): Operation;
}

/** A line of a function, or a pass of its loop. */
export interface Step {
  /** Completes "For ..." and "To undo ...". */
  about: string;
  operation: Operation;
  /** For a conditional step, the step that the other branch would take. */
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

/** A slip is the right calculation with a result that is off by one. */
function slip(run: Action['run']): Partial<Action> {
  return { run: (value) => Number(run(value)) + (Number(run(value)) % 3 === 1 ? -1 : 1) };
}

function arithmetic(
  description: string,
  symbol: string,
  apply: (value: number, by: number) => number,
  confusedWith: (by: number) => Operation,
  inverse?: (by: number) => Operation,
): (by: number) => Operation {
  return function operation(by) {
    const run = (value: number): number => apply(value, by);
    return {
      description: `${description} ${by}`,
      code: (subject) => `${subject} ${symbol} ${by}`,
      run,
      mistakes: () => ({
        'arithmetic slip': slip(run as Action['run']),
        'wrong operation': confusedWith(by),
        'misread constant': operation(by + 1),
      }),
      inverse: inverse && (() => inverse(by)),
    };
  };
}

export function add(by: number): Operation {
  return arithmetic('add', '+', (a, b) => a + b, multiply, subtract)(by);
}

export function subtract(by: number): Operation {
  return arithmetic('subtract', '-', (a, b) => a - b, add, add)(by);
}

export function multiply(by: number): Operation {
  return arithmetic('multiply by', '*', (a, b) => a * b, add, divide)(by);
}

export function divide(by: number): Operation {
  return arithmetic('divide by', '//', (a, b) => Math.floor(a / b), subtract, multiply)(by);
}

export function remainder(by: number): Operation {
  return arithmetic('take the remainder on dividing by', '%', (a, b) => a % b, divide)(by);
}

const total = (nums: number[]): number => nums.reduce((sum, each) => sum + each, 0);

export const sum: Operation = {
  description: 'add up the items',
  code: (subject) => `sum(${subject})`,
  run: total,
  mistakes: () => ({
    'arithmetic slip': slip(sum.run),
    'off by one': { run: (nums: number[]) => total(nums.slice(0, -1)) },
    'wrong operation': largest,
  }),
};

export const largest: Operation = {
  description: 'take the largest item',
  code: (subject) => `max(${subject})`,
  run: (nums: number[]) => Math.max(...nums),
  mistakes: () => ({ 'wrong operation': smallest }),
};

export const smallest: Operation = {
  description: 'take the smallest item',
  code: (subject) => `min(${subject})`,
  run: (nums: number[]) => Math.min(...nums),
  mistakes: () => ({ 'wrong operation': largest }),
};

export const sort: Operation = {
  description: 'sort the items',
  code: (subject) => `sorted(${subject})`,
  run: (nums: number[]) => nums.toSorted((a, b) => a - b),
  mistakes: () => ({ 'wrong end': { run: (nums: number[]) => nums.toSorted((a, b) => b - a) } }),
};

/** Applies an operation to each item, as a list comprehension. */
export function toEach(operation: Operation): Operation {
  const lift = ({ description, code, run }: Action): Action => ({
    description: `take each item and ${description}`,
    code: (subject) => `[${code('n')} for n in ${subject}]`,
    run: (nums: number[]) => nums.map((each) => Number(run(each))),
  });
  const lifted = lift(operation);
  const { inverse } = operation;
  return {
    ...lifted,
    mistakes: () => ({
      'misread constant': lift({ ...operation, ...operation.mistakes()['misread constant'] }),
      'off by one': {
        run: (nums: number[]) => [...(lifted.run(nums.slice(0, -1)) as number[]), nums.at(-1)!],
      },
    }),
    inverse: inverse && (() => toEach(inverse())),
  };
}

/** Returns words such as "character" or "2 items". */
function amountOf(part: Sequence): string {
  const unit = typeof part === 'string' ? 'character' : 'item';
  return part.length === 1 ? unit : `${part.length} ${unit}s`;
}

export function append(part: Sequence): Operation {
  return {
    description: `put ${literal(part)} at the end`,
    code: (subject) => `${subject} + ${literal(part)}`,
    run: (whole: Sequence) => joined(whole, part),
    mistakes: () => ({ 'wrong end': prepend(part) }),
    inverse: () => dropLast(part),
  };
}

export function prepend(part: Sequence): Operation {
  return {
    description: `put ${literal(part)} at the start`,
    code: (subject) => `${literal(part)} + ${subject}`,
    run: (whole: Sequence) => joined(part, whole),
    mistakes: () => ({ 'wrong end': append(part) }),
    inverse: () => dropFirst(part),
  };
}

/** Drops as many items as `part` holds. Its inverse puts `part` there. */
export function dropFirst(part: Sequence): Operation {
  return {
    description: `drop the first ${amountOf(part)}`,
    code: (subject) => `${subject}[${part.length}:]`,
    run: (whole: Sequence) => whole.slice(part.length),
    mistakes: () => ({
      'wrong end': dropLast(part),
      'off by one': { run: (whole: Sequence) => whole.slice(part.length + 1) },
    }),
    inverse: () => prepend(part),
  };
}

export function dropLast(part: Sequence): Operation {
  return {
    description: `drop the last ${amountOf(part)}`,
    code: (subject) => `${subject}[:-${part.length}]`,
    run: (whole: Sequence) => whole.slice(0, -part.length),
    mistakes: () => ({
      'wrong end': dropFirst(part),
      'off by one': { run: (whole: Sequence) => whole.slice(0, -part.length - 1) },
    }),
    inverse: () => append(part),
  };
}

export const reverse: Operation = {
  description: 'reverse it',
  code: (subject) => `${subject}[::-1]`,
  run: reversed,
  mistakes: () => ({
    'wrong operation': {
      description: 'drop the last one',
      code: (subject) => `${subject}[:-1]`,
      run: (whole: Sequence) => whole.slice(0, -1),
    },
  }),
  inverse: () => reverse,
};

/** Counts from the end where `index` is -1. */
export function itemAt(index: number): Operation {
  const isLast = index === -1;
  return {
    description: isLast ? 'take the last one' : `take the one at index ${index}`,
    code: (subject) => `${subject}[${index}]`,
    run: (whole: Sequence) => whole.at(index),
    mistakes: () => ({
      'off by one': { run: (whole: Sequence) => whole.at(index === 0 ? 1 : index - 1) },
      'wrong end': itemAt(isLast ? 0 : -1),
    }),
  };
}

export const length: Operation = {
  description: 'take its length',
  code: (subject) => `len(${subject})`,
  run: (whole: Sequence) => whole.length,
  mistakes: () => ({ 'off by one': { run: (whole: Sequence) => whole.length - 1 } }),
};

export function repeat(times: number): Operation {
  return {
    description: `write it ${times} times`,
    code: (subject) => `${subject} * ${times}`,
    run: (text: string) => text.repeat(times),
    mistakes: () => ({ 'misread constant': repeat(times + 1) }),
  };
}

export const upper: Operation = {
  description: 'make every letter a capital',
  code: (subject) => `${subject}.upper()`,
  run: (text: string) => text.toUpperCase(),
  mistakes: () => ({
    'wrong operation': {
      description: 'make the first letter a capital',
      code: (subject) => `${subject}.capitalize()`,
      run: (text: string) => text[0].toUpperCase() + text.slice(1).toLowerCase(),
    },
  }),
};

export function replace(from: string, to: string): Operation {
  return {
    description: `change each '${from}' to '${to}'`,
    code: (subject) => `${subject}.replace('${from}', '${to}')`,
    run: (text: string) => text.replaceAll(from, to),
    mistakes: () => ({ 'wrong operation': replace(from, '') }),
    inverse: () => replace(to, from),
  };
}

export function split(at: string): Operation {
  return {
    description: `split it at each '${at}'`,
    code: (subject) => `${subject}.split('${at}')`,
    run: (text: string) => text.split(at),
    mistakes: () => ({ 'off by one': { run: (text: string) => text.split(at).slice(0, -1) } }),
    inverse: () => join(at),
  };
}

export function join(by: string): Operation {
  return {
    description: `join the words with '${by}'`,
    code: (subject) => `'${by}'.join(${subject})`,
    run: (words: string[]) => words.join(by),
    mistakes: () => ({ 'misread constant': join('') }),
    inverse: () => split(by),
  };
}
