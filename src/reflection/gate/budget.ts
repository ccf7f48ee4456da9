import type { ReflectionSettings } from '../settings.ts';
import type { Calibration, KindCalibration } from './calibration.ts';
import type { AnswerKind } from './kind.ts';

export interface ScoredDraft {
  score: number;
  kind: AnswerKind;
  /** Whether a check failed, which fires the gate at any threshold. */
  faulty: boolean;
}

/** An earlier reply. The two costs may be in any unit, as long as it is the same. */
export interface GatedReply extends ScoredDraft {
  fired: boolean;
  draftCost: number;
  extraCost: number;
}

export type Budget = Pick<ReflectionSettings, 'budget' | 'budgetOf' | 'signal'>;

type Spending = Omit<GatedReply, 'score' | 'kind'>;

/** The cost of reflection in the budget's unit. Each reply adds `budget` of that unit. */
interface CostModel {
  /** The expected cost of one more firing, by its cause. */
  check: number;
  doubt: number;
  charge(reply: Spending): number;
}

/**
 * The expected scores before any draft is seen. `weight` is the number of drafts that it counts as.
 */
interface Prior extends Pick<KindCalibration, 'scores' | 'faulty'> {
  weight: number;
}

/** A draft with less doubt is right four times in five, so a spare budget is not spent on it. */
const MIN_DOUBT = 0.3;
/** A threshold of exactly 0 would mean "always". */
const MIN_CONTROL_SCORE = 1e-9;
/** In bits. Such a draft has one chance in a thousand of being right. */
const UNREACHABLE_DOUBT = 10;

/**
 * Costs as multiples of a draft. A repair continues from the fault, and a second opinion starts
 * again.
 */
const PRIOR_COST = { check: 0.3, doubt: 3 };

const RECENT_SCORES = 100;
const RECENT_REPLIES = 40;
/** A prior has faded away after this many drafts. */
const PRIOR_LIFE = 60;
/** The number of firings that may be saved, which doubles the rate, or owed, which stops it. */
const SLACK = 5;

const NO_PRIOR: Prior = { scores: [], faulty: 0, weight: 0 };
/** The scores of a model whose probability of being wrong is uniform from 0 to 1. */
const UNIFORM_PRIOR: Prior = {
  scores: Array.from({ length: 50 }, (_, rank) => -Math.log2(1 - (rank + 0.5) / 50)),
  faulty: 0,
  weight: 4,
};
const CALIBRATION_WEIGHT = 15;

/** The threshold for `draft` that keeps to the budget, given the replies before it, oldest first. */
export function thresholdForBudget(
  budget: Budget,
  draft: ScoredDraft,
  earlier: readonly GatedReply[],
  calibration: Calibration | null,
): number {
  if (isAlways(budget)) return 0;
  const floor = minThresholdOf(budget);
  const prior = priorOf(budget, calibration?.kinds[draft.kind]);
  const costs = costModelOf(budget, earlier);
  const slack = SLACK * costs.doubt;
  const credit = earlier.reduce(
    (sum, reply) => Math.max(-slack, Math.min(slack, sum + budget.budget - costs.charge(reply))),
    0,
  );

  // Failed checks take their part first. The rest goes to the drafts on which doubt can fire.
  const isCandidate = ({ faulty, kind }: ScoredDraft): boolean =>
    !faulty && (kind !== 'open' || budget.signal !== 'doubt');
  const recent = earlier.slice(-RECENT_REPLIES);
  const share = (test: (reply: GatedReply) => boolean, expected: number): number => {
    const weight = Math.max(1, priorWeight(prior, earlier.length));
    return (recent.filter(test).length + expected * weight) / (recent.length + weight);
  };
  const left =
    budget.budget * (1 + credit / slack) -
    share((reply) => reply.faulty, prior.faulty) * costs.check;
  if (left <= 0) return Math.max(UNREACHABLE_DOUBT, Math.ceil(draft.score));
  const rate = left / costs.doubt / share(isCandidate, 1 - prior.faulty);
  if (rate >= 1) return floor;

  const scores = earlier.filter(isCandidate).map(({ score }) => score);
  const cut = topQuantile(scores.slice(-RECENT_SCORES), prior, rate) ?? draft.score;
  // No threshold can separate equal scores, so they take turns as the budget allows.
  const isDue = cut === draft.score && credit >= costs.doubt / 2;
  return Math.max(floor, isDue ? justBelow(cut) : cut);
}

export function isAlways({ budget, budgetOf }: Budget): boolean {
  return budgetOf === 'replies' && budget >= 1;
}

export function minThresholdOf({ signal }: Budget): number {
  return signal === 'doubt' ? MIN_DOUBT : MIN_CONTROL_SCORE;
}

export function justBelow(score: number): number {
  return score * (1 - 1e-9);
}

export function costModelOf({ budgetOf }: Budget, replies: readonly Spending[]): CostModel {
  if (budgetOf === 'replies') return { check: 1, doubt: 1, charge: ({ fired }) => Number(fired) };
  const meanDraft = replies.reduce((sum, { draftCost }) => sum + draftCost, 0) / replies.length;
  const charge = ({ extraCost }: Spending): number => (meanDraft > 0 ? extraCost / meanDraft : 0);
  const price = (usual: number, faulty: boolean): number => {
    const paid = replies
      .filter((reply) => reply.fired && reply.faulty === faulty)
      .slice(-RECENT_REPLIES);
    return paid.reduce((sum, reply) => sum + charge(reply), usual) / (paid.length + 1);
  };
  return { check: price(PRIOR_COST.check, true), doubt: price(PRIOR_COST.doubt, false), charge };
}

function priorOf({ signal }: Budget, known: KindCalibration | undefined): Prior {
  if (signal !== 'doubt') return NO_PRIOR;
  if (!known?.scores.length) return UNIFORM_PRIOR;
  return { ...known, weight: Math.min(CALIBRATION_WEIGHT, known.drafts) };
}

function priorWeight({ weight }: Prior, seen: number): number {
  return weight * Math.max(0, 1 - seen / PRIOR_LIFE);
}

/** The score that a share `rate` of the weighted pool exceeds. Undefined for an empty pool. */
function topQuantile(scores: number[], prior: Prior, rate: number): number | undefined {
  const weight = priorWeight(prior, scores.length);
  const expected = weight > 0 ? prior.scores : [];
  const pool = [
    ...scores.map((score) => ({ score, weight: 1 })),
    ...expected.map((score) => ({ score, weight: weight / expected.length })),
  ].sort((a, b) => b.score - a.score);
  let room = rate * (scores.length + weight);
  return pool.find(({ weight }) => (room -= weight) < 0)?.score;
}
