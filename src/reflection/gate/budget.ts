import type { ReflectionSettings } from '../settings.ts';
import type { Calibration } from './calibration.ts';
import type { AnswerKind } from './score.ts';

/** A draft as the gate sees it. */
export interface Weighed {
  score: number;
  kind: AnswerKind;
  /** Whether a check failed, which fires the gate at any threshold. */
  faulty: boolean;
}

/** An earlier reply. The two costs are in any one unit. */
export interface Use extends Weighed {
  fired: boolean;
  draftCost: number;
  extraCost: number;
}

export type Budget = Pick<ReflectionSettings, 'budget' | 'budgetOf' | 'signal'>;

/** The threshold for `draft` that keeps to the budget, given the replies before it. */
export function followBudget(
  _budget: Budget,
  _draft: Weighed,
  _earlier: readonly Use[],
  _calibration: Calibration | null,
): number {
  return 2;
}
