import type { Random } from '../../../reflection/random.ts';

export type Operator = '+' | '-' | '*' | '/';

export const APPLY: Record<Operator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

/** One way to spoil one step of a solution. */
export type Change = { step: number } & (
  | { kind: 'wrong starting number'; factor: number }
  | { kind: 'arithmetic slip'; by: number }
  | { kind: 'needless step'; operator: Operator; value: number }
  | { kind: 'omitted step' }
);

export interface StepFacts {
  operands: number[];
  result: number;
  /** Its sum has a + or - outside brackets, so a further product would need brackets too. */
  adds: boolean;
}

/**
 * For each kind of mistake at each step, the changes to try, the most believable first.
 * The first and last steps give the seven corruptions of arXiv 2504.04022.
 */
export function changesFor(steps: StepFacts[], givens: number[], random: Random): Change[][] {
  const factors = [...random.shuffled([2, 3]), 0.5, 10];
  const scalings = factors.map((factor): Change => ({
    kind: 'wrong starting number',
    step: 0,
    factor,
  }));
  return [
    scalings,
    ...steps.flatMap((facts, step): Change[][] => [
      slipsOf(facts.result, random).map((by) => ({ kind: 'arithmetic slip', step, by })),
      extrasOf(facts, givens, random).map((extra) => ({ kind: 'needless step', step, ...extra })),
      [{ kind: 'omitted step', step }],
    ]),
  ];
}

/** A slip in 4,500 is some hundreds, where one in 14 is a few. */
function slipsOf(result: number, random: Random): number[] {
  let unit = 1;
  while (result >= 100 * unit && result % (10 * unit) === 0) unit *= 10;
  const near = result > 30 * unit ? [1, 2, 4, 10] : [1, 2, 3];
  const eitherWay = (sizes: number[]): number[] => sizes.flatMap((by) => [by * unit, -by * unit]);
  return [...random.shuffled(eitherWay(near)), ...eitherWay([4, 5, 6, 7, 8, 9, 12, 20])];
}

/** Counting one of the question's own numbers again looks less odd than a number from nowhere. */
function extrasOf(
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
  const telling = [...extras, ...doubling].filter(
    ({ operator, value }) => !operands.includes(APPLY[operator](result, value)),
  );
  return [...random.shuffled(telling), { operator: '+', value: 2 }];
}
