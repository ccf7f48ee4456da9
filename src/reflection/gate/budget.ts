import type { ReflectionSettings } from '../settings.ts';
import type { Calibration, KindCalibration } from './calibration.ts';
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

type Spent = Omit<Use, 'score' | 'kind'>;

/** What reflection costs in the budget's own unit, of which each reply earns `budget`. */
export interface Tariff {
  /** What one more firing is likely to cost, by its cause. */
  check: number;
  doubt: number;
  charge(use: Spent): number;
}

/** What is expected of drafts before any is seen, and how many drafts that is worth. */
interface Prior extends Pick<KindCalibration, 'scores' | 'faulty'> {
  worth: number;
}

/** A draft with less doubt is right four times in five, and is not worth a budget's leftovers. */
const LEAST_DOUBT = 0.3;
/** A threshold of exactly 0 would mean "always". */
const LEAST_CONTROL = 1e-9;
/** One chance in a thousand of being right. */
const OUT_OF_REACH = 10;

/** In drafts: a repair goes on from the fault, and a second opinion starts afresh. */
const USUAL_PRICE = { check: 0.3, doubt: 3 };

const RECENT_SCORES = 100;
const RECENT_REPLIES = 40;
/** A prior has faded away after this many drafts. */
const PRIOR_LIFE = 60;
/** The firings that may be saved up, which doubles the rate, or owed, which halts it. */
const SLACK = 5;

const NO_PRIOR: Prior = { scores: [], faulty: 0, worth: 0 };
/** The scores of a model whose chance of being wrong is as likely to be one value as another. */
const BY_MEANING: Prior = {
  scores: Array.from({ length: 50 }, (_, rank) => -Math.log2(1 - (rank + 0.5) / 50)),
  faulty: 0,
  worth: 4,
};
const CALIBRATION_WORTH = 15;

/** The threshold for `draft` that keeps to the budget, given the replies before it, oldest first. */
export function followBudget(
  budget: Budget,
  draft: Weighed,
  earlier: readonly Use[],
  calibration: Calibration | null,
): number {
  if (isAlways(budget)) return 0;
  const floor = floorOf(budget);
  const prior = priorOf(budget, calibration?.kinds[draft.kind]);
  const tariff = tariffOf(budget, earlier);
  const slack = SLACK * tariff.doubt;
  const credit = earlier.reduce(
    (sum, use) => Math.max(-slack, Math.min(slack, sum + budget.budget - tariff.charge(use))),
    0,
  );

  // Failed checks take their part first. The rest goes to the drafts on which doubt can fire.
  const isCandidate = ({ faulty, kind }: Weighed): boolean =>
    !faulty && (kind !== 'open' || budget.signal !== 'doubt');
  const recent = earlier.slice(-RECENT_REPLIES);
  const share = (test: (use: Use) => boolean, expected: number): number => {
    const worth = Math.max(1, faded(prior, earlier.length));
    return (recent.filter(test).length + expected * worth) / (recent.length + worth);
  };
  const left =
    budget.budget * (1 + credit / slack) - share((use) => use.faulty, prior.faulty) * tariff.check;
  if (left <= 0) return Math.max(OUT_OF_REACH, Math.ceil(draft.score));
  const rate = left / tariff.doubt / share(isCandidate, 1 - prior.faulty);
  if (rate >= 1) return floor;

  const scores = earlier.filter(isCandidate).map(({ score }) => score);
  const cut = topQuantile(scores.slice(-RECENT_SCORES), prior, rate) ?? draft.score;
  // No threshold can part equal scores, so they take turns as the budget allows.
  const isDue = cut === draft.score && credit >= tariff.doubt / 2;
  return Math.max(floor, isDue ? justBelow(cut) : cut);
}

export function isAlways({ budget, budgetOf }: Budget): boolean {
  return budgetOf === 'replies' && budget >= 1;
}

/** The lowest threshold that a budget may set. */
export function floorOf({ signal }: Budget): number {
  return signal === 'doubt' ? LEAST_DOUBT : LEAST_CONTROL;
}

export function justBelow(score: number): number {
  return score * (1 - 1e-9);
}

export function tariffOf({ budgetOf }: Budget, uses: readonly Spent[]): Tariff {
  if (budgetOf === 'replies') return { check: 1, doubt: 1, charge: ({ fired }) => Number(fired) };
  const meanDraft = uses.reduce((sum, { draftCost }) => sum + draftCost, 0) / uses.length;
  const charge = ({ extraCost }: Spent): number => (meanDraft > 0 ? extraCost / meanDraft : 0);
  const price = (usual: number, faulty: boolean): number => {
    const paid = uses.filter((use) => use.fired && use.faulty === faulty).slice(-RECENT_REPLIES);
    return paid.reduce((sum, use) => sum + charge(use), usual) / (paid.length + 1);
  };
  return { check: price(USUAL_PRICE.check, true), doubt: price(USUAL_PRICE.doubt, false), charge };
}

function priorOf({ signal }: Budget, known: KindCalibration | undefined): Prior {
  if (signal !== 'doubt') return NO_PRIOR;
  if (!known?.scores.length) return BY_MEANING;
  return { ...known, worth: Math.min(CALIBRATION_WORTH, known.drafts) };
}

function faded({ worth }: Prior, seen: number): number {
  return worth * Math.max(0, 1 - seen / PRIOR_LIFE);
}

/** The score that `rate` of the pool lies above. Undefined for an empty pool. */
function topQuantile(scores: number[], prior: Prior, rate: number): number | undefined {
  const worth = faded(prior, scores.length);
  const expected = worth > 0 ? prior.scores : [];
  const pool = [
    ...scores.map((score) => ({ score, weight: 1 })),
    ...expected.map((score) => ({ score, weight: worth / expected.length })),
  ].sort((a, b) => b.score - a.score);
  let room = rate * (scores.length + worth);
  return pool.find(({ weight }) => (room -= weight) < 0)?.score;
}
