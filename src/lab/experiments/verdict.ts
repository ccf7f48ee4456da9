import { holmAdjust, pairsNeeded } from '../statistics.ts';
import { BASELINE } from './arms.ts';
import type { Comparison } from './comparison.ts';
import { itemCount, percent, signedPoints } from '../runs/labels.ts';
import type { ArmSummary } from './summary.ts';

export interface Verdict {
  /** `uneven`: real for these items, but not across patterns. `level`: no gap worth having. */
  kind: 'empty' | 'baseline-only' | 'arm-won' | 'draft-won' | 'uneven' | 'level' | 'too-small';
  sentence: string;
  /** The label of the arm that the sentence is about. */
  arm: string | null;
  itemsNeeded: number | null;
}

export interface Contest {
  arm: ArmSummary;
  comparison: Comparison;
}

interface Judged extends Contest {
  /** By the test on items, corrected for the number of arms. */
  significant: boolean;
}

const LEVEL = 0.05;
// With no gap in sight, the size of run that would show one worth having.
const GAP_WORTH_FINDING = 0.02;
// Where few items or none changed, the share that changes is taken to be at least 3 / n.
const RULE_OF_THREE = 3;
// A smaller difference prints as 0.0 points.
const LEAST_SHOWN = 0.0005;

/** One sentence on the best arm against the reference, which is the first model's plain draft. */
export function verdictOf(reference: ArmSummary | undefined, contests: Contest[]): Verdict {
  const nothing = { arm: null, itemsNeeded: null };
  if (!reference) return { kind: 'empty', sentence: 'No item has finished yet.', ...nothing };
  if (contests.length === 0) {
    const { accuracy, interval, n } = reference;
    const range = `95% interval ${percent(interval.low)} to ${percent(interval.high)}`;
    const sentence = `The plain draft scored ${percent(accuracy)} on ${itemCount(n)} (${range}), with no other arm to compare.`;
    return { kind: 'baseline-only', sentence, ...nothing };
  }

  // An arm of no rounds is the draft again, and would hide what the others did.
  const active = contests.filter(
    ({ arm }) => arm.activation > 0 || arm.modelIndex !== reference.modelIndex,
  );
  const judged = judge(active.length > 0 ? active : contests);
  const best = judged.find(hasWon) ?? judged[0];
  return { arm: best.arm.label, itemsNeeded: null, ...finding(reference, best, judged) };
}

function finding(
  reference: ArmSummary,
  best: Judged,
  all: Judged[],
): Pick<Verdict, 'kind' | 'sentence'> & { itemsNeeded?: number } {
  const { arm, comparison, significant } = best;
  const { difference, interval, n, clusters } = comparison;
  const draft = reference.label === BASELINE ? 'the plain draft' : reference.label;
  const gap = `${Math.abs(difference * 100).toFixed(1)} points`;
  const range = `95% interval ${signedPoints(interval.low)} to ${signedPoints(interval.high)}`;
  const cost = `${(arm.compute / reference.compute || 1).toFixed(2)} times the compute`;
  const evidence = `on ${itemCount(n)} (${range}), at ${cost}`;
  if (hasWon(best)) {
    return { kind: 'arm-won', sentence: `${arm.label} beat ${draft} by ${gap} ${evidence}.` };
  }
  if (significant && interval.high < 0) {
    const lead = arm.armIndex > 0 ? 'Reflection did not pay' : 'The first model did best';
    const sentence = `${lead}: ${draft} won, and the next best, ${arm.label}, lost ${gap} ${evidence}.`;
    return { kind: 'draft-won', sentence };
  }

  const isLevel = Math.abs(difference) < LEAST_SHOWN;
  const place = isLevel ? 'level with' : `${gap} ${difference > 0 ? 'ahead of' : 'behind'}`;
  const standing = `${arm.label} is ${place} ${draft}`;
  if (significant && clusters < n) {
    const sentence = `${standing} ${evidence}, but the gap is uneven across the ${clusters} patterns of question, so it may not hold for others.`;
    return { kind: 'uneven', sentence };
  }
  const worthwhile = `${GAP_WORTH_FINDING * 100} points`;
  if (all.every((each) => rulesOutGain(each.comparison, all.length))) {
    const sentence = `No arm gained as much as ${worthwhile}: the best, ${arm.label}, is ${place} ${draft} ${evidence}.`;
    return { kind: 'level', sentence };
  }

  const needed = sizeNeeded(comparison, isLevel ? GAP_WORTH_FINDING : difference, all.length);
  // This run did not settle it, so no answer below twice its size would be believable.
  const itemsNeeded = Number(Math.max(needed, 2 * n, 10).toPrecision(2));
  const sought = isLevel ? `a gap of ${worthwhile}` : 'a gap that size';
  const sentence = `This run is too small to tell: on ${itemCount(n)}, ${standing} at ${cost}, and it would take about ${itemCount(itemsNeeded)} to show ${sought}.`;
  return { kind: 'too-small', sentence, itemsNeeded };
}

/** Best first. */
function judge(contests: Contest[]): Judged[] {
  const pValues = holmAdjust(contests.map(({ comparison }) => comparison.pValue));
  return contests
    .map((contest, index) => ({ ...contest, significant: pValues[index] < LEVEL }))
    .sort(
      (a, b) => b.comparison.difference - a.comparison.difference || a.arm.compute - b.arm.compute,
    );
}

/** A difference is real only where the corrected test and the interval agree. */
function hasWon({ significant, comparison }: Judged): boolean {
  return significant && comparison.interval.low > 0;
}

function rulesOutGain(comparison: Comparison, arms: number): boolean {
  const { interval, n } = comparison;
  return interval.high < GAP_WORTH_FINDING && n >= sizeNeeded(comparison, GAP_WORTH_FINDING, arms);
}

function sizeNeeded({ variance, n }: Comparison, gap: number, arms: number): number {
  const spread = Math.max(variance, Math.min(0.25, RULE_OF_THREE / n));
  return pairsNeeded(gap, spread, LEVEL / arms);
}
