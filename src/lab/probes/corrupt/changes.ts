// The mistakes that can be planted in a maths solution, in the order in which to try them.
import type { Random } from '../../../engine/random.ts';
import type { Mistake, WrongChain } from '../problem.ts';

export type Operator = '+' | '-' | '*' | '/';

export const APPLY: Record<Operator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

/** Removes floating-point error, so that 0.1 + 0.2 is 0.3. */
export function roundFloat(value: number): number {
  return Number(value.toPrecision(14));
}

/** Whether a changed result is believable: positive, and an integer if the right one is. */
export function isPlausible(right: number, changed: number): boolean {
  const scale = Number.isInteger(right) ? 1 : 100;
  const isNeat = Number.isSafeInteger(roundFloat(changed * scale));
  // A result of 1 would not agree with the plural noun after it.
  return changed === right || (isNeat && changed > 0 && changed !== 1);
}

/** One way to corrupt one step of a solution. */
export type Change = { step: number } & (
  | { kind: 'wrong starting number'; factor: number }
  | { kind: 'arithmetic slip'; by: number }
  | { kind: 'needless step'; operator: Operator; value: number }
  | { kind: 'omitted step' }
);

interface StepFacts {
  operands: number[];
  result: number;
  /** Whether the step has a + or -, in which case a further product would need brackets. */
  adds: boolean;
}

/**
 * Returns a group of changes for each kind of mistake at each step, the most believable first. The
 * first and last steps give the seven corruptions of arXiv 2504.04022.
 */
export function changesFor(
  steps: StepFacts[],
  givens: number[],
  start: number,
  random: Random,
): Change[][] {
  const factors = [...random.shuffled([2, 3]), ...(start % 2 === 0 ? [0.5] : []), 10];
  const scalings = factors.map((factor): Change => ({
    kind: 'wrong starting number',
    step: 0,
    factor,
  }));
  return [
    scalings,
    ...steps.flatMap((facts, step): Change[][] => [
      slipsOf(facts.result, random).map((by) => ({ kind: 'arithmetic slip', step, by })),
      extraTermsOf(facts, givens, random).map((extra) => ({
        kind: 'needless step',
        step,
        ...extra,
      })),
      [{ kind: 'omitted step', step }],
    ]),
  ];
}

/** Returns, for each group, the chain of the first change that `plant` accepts. */
export function firstChainOfEach<T>(
  groups: T[][],
  plant: (change: T) => WrongChain | null,
): WrongChain[] {
  return groups.flatMap((group) => {
    for (const change of group) {
      const chain = plant(change);
      if (chain) return [chain];
    }
    return [];
  });
}

/** Returns the errors to try, scaled to the result: hundreds for 4,500, and units for 14. */
function slipsOf(result: number, random: Random): number[] {
  let unit = 1;
  while (result >= 100 * unit && result % (10 * unit) === 0) unit *= 10;
  const near = result > 30 * unit ? [1, 2, 4, 10] : [1, 2, 3];
  const eitherWay = (sizes: number[]): number[] => sizes.flatMap((by) => [by * unit, -by * unit]);
  return [...random.shuffled(eitherWay(near)), ...eitherWay([4, 5, 6, 7, 8, 9, 12, 20])];
}

/** Reusing one of the question's numbers looks less odd than adding a new one. */
function extraTermsOf(
  { operands, result, adds }: StepFacts,
  givens: number[],
  random: Random,
): { operator: Operator; value: number }[] {
  const counts = [...new Set(givens)].filter((value) => Number.isInteger(value) && value > 1);
  const extras = counts.flatMap((value) =>
    (['+', '-'] as const).map((operator) => ({ operator, value })),
  );
  const doubling = adds ? [] : [{ operator: '*', value: 2 } as const];
  // 7 - 3 + 3 would be an omitted step in disguise.
  const visible = [...extras, ...doubling].filter(
    ({ operator, value }) => !operands.includes(APPLY[operator](result, value)),
  );
  return [...random.shuffled(visible), { operator: '+', value: 2 }];
}

const [OPEN, CLOSE] = ['⟦', '⟧'];

/**
 * Brackets the mistake in a generated chain. A user's text may hold the brackets, so never pass
 * one.
 */
export function markMistake(text: string | number): string {
  return `${OPEN}${text}${CLOSE}`;
}

/** Removes the brackets of `markMistake` from a chain, and records their offsets. */
export function toWrongChain(
  marked: string,
  answer: string,
  mistake: Omit<Mistake, 'start' | 'end'>,
): WrongChain {
  const [start, end] = [marked.indexOf(OPEN), marked.indexOf(CLOSE) - OPEN.length];
  const text = marked.replace(OPEN, '').replace(CLOSE, '');
  return { text, answer, mistake: { ...mistake, start, end } };
}
