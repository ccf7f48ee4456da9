import { pairsNeeded } from '../statistics/intervals.ts';
import { holmAdjust } from '../statistics/significance.ts';
import type { Comparison } from './comparison.ts';
import { percent, signedPoints } from './labels.ts';
import type { ArmSummary } from './summary.ts';

export interface Verdict {
  kind: 'empty' | 'baseline-only' | 'arm-won' | 'draft-won' | 'too-small';
  sentence: string;
  /** The label of the arm that the sentence is about. */
  arm: string | null;
  itemsNeeded: number | null;
}

export interface Contest {
  arm: ArmSummary;
  comparison: Comparison;
}

const LEVEL = 0.05;
// With no gap in sight, the size of run that would show one worth having.
const GAP_WORTH_FINDING = 0.02;
// With no changed item, the share that changes is taken from its 95% upper bound, 3 / n.
const RULE_OF_THREE = 3;

/** One sentence on the best arm against the reference, which is the first model's plain draft. */
export function verdictOf(reference: ArmSummary | undefined, contests: Contest[]): Verdict {
  const nothing = { arm: null, itemsNeeded: null };
  if (!reference) return { kind: 'empty', sentence: 'No item has finished yet.', ...nothing };
  if (contests.length === 0) {
    const { accuracy, interval, n } = reference;
    const range = `95% interval ${percent(interval.low)} to ${percent(interval.high)}`;
    const sentence = `The plain draft scored ${percent(accuracy)} on ${items(n)} (${range}), with no other arm to compare.`;
    return { kind: 'baseline-only', sentence, ...nothing };
  }

  // An arm of no rounds is the draft again, and would hide what the others did.
  const active = contests.filter(({ arm }) => arm.activation > 0 || arm.modelIndex > 0);
  const judged = judge(active.length > 0 ? active : contests);
  const best = judged.find(({ won }) => won) ?? judged[0];
  const { arm, comparison } = best;
  const { difference, interval, n } = comparison;
  const draft = reference.label === 'none' ? 'the plain draft' : reference.label;
  const gap = `${Math.abs(difference * 100).toFixed(1)} points`;
  const range = `95% interval ${signedPoints(interval.low)} to ${signedPoints(interval.high)}`;
  const cost = `${(arm.compute / reference.compute || 1).toFixed(2)} times the compute`;
  const about = { arm: arm.label, itemsNeeded: null };
  if (best.won) {
    const sentence = `${arm.label} beat ${draft} by ${gap} on ${items(n)} (${range}), at ${cost}.`;
    return { kind: 'arm-won', sentence, ...about };
  }
  if (best.lost) {
    const sentence = `Reflection did not pay: ${draft} won, and the next best, ${arm.label}, lost ${gap} on ${items(n)} (${range}), at ${cost}.`;
    return { kind: 'draft-won', sentence, ...about };
  }

  const itemsNeeded = sizeNeeded(comparison, judged.length);
  const standing =
    difference === 0
      ? `is level with ${draft}`
      : `is ${gap} ${difference > 0 ? 'ahead of' : 'behind'} ${draft}`;
  const sought =
    difference === 0 ? `a gap of ${GAP_WORTH_FINDING * 100} points` : 'a gap that size';
  const sentence = `This run is too small to tell: on ${items(n)}, ${arm.label} ${standing} at ${cost}, and it would take about ${items(itemsNeeded)} to show ${sought}.`;
  return { kind: 'too-small', sentence, ...about, itemsNeeded };
}

/** Best first. A difference is real only where the corrected test and the interval agree. */
function judge(contests: Contest[]): (Contest & { won: boolean; lost: boolean })[] {
  const pValues = holmAdjust(contests.map(({ comparison }) => comparison.pValue));
  return contests
    .map((contest, index) => ({
      ...contest,
      won: pValues[index] < LEVEL && contest.comparison.interval.low > 0,
      lost: pValues[index] < LEVEL && contest.comparison.interval.high < 0,
    }))
    .sort(
      (a, b) => b.comparison.difference - a.comparison.difference || a.arm.compute - b.arm.compute,
    );
}

function sizeNeeded({ difference, variance, n }: Comparison, arms: number): number {
  const gap = difference === 0 ? GAP_WORTH_FINDING : difference;
  const spread = variance > 0 ? variance : Math.min(0.25, RULE_OF_THREE / n);
  // This run did not settle it, so no answer below twice its size would be believable.
  const needed = Math.max(pairsNeeded(gap, spread, LEVEL / arms), 2 * n, 10);
  return Number(needed.toPrecision(2));
}

function items(count: number): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? 'item' : 'items'}`;
}
