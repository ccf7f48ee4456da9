import type { Move, Operation } from './operation.ts';

/** The right sum with a result that is one out. */
function slip(run: Move['run']): Partial<Move> {
  return { run: (value) => Number(run(value)) + (Number(run(value)) % 3 === 1 ? -1 : 1) };
}

function arithmetic(
  says: string,
  symbol: string,
  apply: (value: number, by: number) => number,
  rival: (by: number) => Operation,
  inverse?: (by: number) => Operation,
): (by: number) => Operation {
  return function operation(by) {
    const run = (value: number): number => apply(value, by);
    return {
      says: `${says} ${by}`,
      code: (subject) => `${subject} ${symbol} ${by}`,
      run,
      mistakes: () => ({
        'arithmetic slip': slip(run as Move['run']),
        'wrong operation': rival(by),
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
  says: 'add up the items',
  code: (subject) => `sum(${subject})`,
  run: total,
  mistakes: () => ({
    'arithmetic slip': slip(sum.run),
    'off by one': { run: (nums: number[]) => total(nums.slice(0, -1)) },
    'wrong operation': largest,
  }),
};

export const largest: Operation = {
  says: 'take the largest item',
  code: (subject) => `max(${subject})`,
  run: (nums: number[]) => Math.max(...nums),
  mistakes: () => ({ 'wrong operation': smallest }),
};

export const smallest: Operation = {
  says: 'take the smallest item',
  code: (subject) => `min(${subject})`,
  run: (nums: number[]) => Math.min(...nums),
  mistakes: () => ({ 'wrong operation': largest }),
};

export const sort: Operation = {
  says: 'sort the items',
  code: (subject) => `sorted(${subject})`,
  run: (nums: number[]) => nums.toSorted((a, b) => a - b),
  mistakes: () => ({ 'wrong end': { run: (nums: number[]) => nums.toSorted((a, b) => b - a) } }),
};

/** A list comprehension. */
export function toEach(operation: Operation): Operation {
  const lift = ({ says, code, run }: Move): Move => ({
    says: `take each item and ${says}`,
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
