import type { ArmSummary } from './summary.ts';

export type Expense = 'compute' | 'latencyMs';

/** A limit that is left out does not bind. */
export interface Budget {
  /** Times the compute of the first arm, which is the first model's plain draft. */
  cost?: number;
  latencyMs?: number;
}

/** The arms that no other matches for less, cheapest first. */
export function paretoFrontier(arms: ArmSummary[], expense: Expense): ArmSummary[] {
  let best = -Infinity;
  return arms
    .toSorted((a, b) => a[expense] - b[expense] || b.accuracy - a.accuracy)
    .filter(({ accuracy }) => {
      const improves = accuracy > best;
      best = Math.max(best, accuracy);
      return improves;
    });
}

/** The most accurate arm within the budget; a tie goes to the cheaper. */
export function bestUnderBudget(arms: ArmSummary[], budget: Budget): ArmSummary | null {
  const { cost = Infinity, latencyMs = Infinity } = budget;
  const affordable = arms.filter(
    (arm) => !(arm.compute / arms[0].compute > cost) && arm.latencyMs <= latencyMs,
  );
  return paretoFrontier(affordable, 'compute').at(-1) ?? null;
}
