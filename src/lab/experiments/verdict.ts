import { itemCount, percent, range, signedPoints } from '../runs/labels.ts';
import { holmAdjust, pairsNeeded, type Interval } from '../statistics.ts';
import { BASELINE } from './arms.ts';
import type { Comparison } from './comparison.ts';

export interface Verdict {
  /** `uneven` is significant over items but not over patterns. `level` rules out a useful gain. */
  kind: 'empty' | 'baseline-only' | 'arm-won' | 'draft-won' | 'uneven' | 'level' | 'too-small';
  sentence: string;
  /** The label of the arm that the sentence is about. */
  arm: string | null;
  itemsNeeded: number | null;
}

/** The fields of an arm's summary that the verdict reads. */
interface ArmFigures {
  label: string;
  modelIndex: number;
  armIndex: number;
  n: number;
  accuracy: number;
  interval: Interval;
  activation: number;
  compute: number;
}

/** An arm, compared with the first model's plain draft. */
export interface Candidate {
  arm: ArmFigures;
  comparison: Comparison;
}

interface Tested extends Candidate {
  /** Whether the paired test is significant after Holm's correction for the number of arms. */
  significant: boolean;
}

const ALPHA = 0.05;
/** When the arms are level, the power calculation looks for a gain of this size. */
const MIN_USEFUL_GAIN = 0.02;
/** When few items changed, the share that changes is assumed to be at least 3 / n. */
const RULE_OF_THREE = 3;
// A smaller difference prints as 0.0 points.
const MIN_SHOWN_DIFFERENCE = 0.0005;

/** Compares the best arm with the reference, which is the first model's plain draft. */
export function verdictOf(reference: ArmFigures | undefined, candidates: Candidate[]): Verdict {
  const nothing = { arm: null, itemsNeeded: null };
  if (!reference) return { kind: 'empty', sentence: 'No item has finished yet.', ...nothing };
  if (candidates.length === 0) {
    const { accuracy, interval, n } = reference;
    const sentence = `The plain draft scored ${percent(accuracy)} on ${itemCount(n)} (95% interval ${range(interval, percent)}), with no other arm to compare.`;
    return { kind: 'baseline-only', sentence, ...nothing };
  }

  // An arm that never reflected repeats the draft, and would hide what the others did.
  const active = candidates.filter(
    ({ arm }) => arm.activation > 0 || arm.modelIndex !== reference.modelIndex,
  );
  const tested = testCandidates(active.length > 0 ? active : candidates);
  const best = tested.find(hasWon) ?? tested[0];
  return { arm: best.arm.label, itemsNeeded: null, ...conclude(reference, best, tested) };
}

function conclude(
  reference: ArmFigures,
  best: Tested,
  all: Tested[],
): Pick<Verdict, 'kind' | 'sentence'> & { itemsNeeded?: number } {
  const { arm, comparison, significant } = best;
  const { difference, interval, n, clusters } = comparison;
  const draft = reference.label === BASELINE ? 'the plain draft' : reference.label;
  const gap = `${Math.abs(difference * 100).toFixed(1)} points`;
  const cost = `${(arm.compute / reference.compute || 1).toFixed(2)} times the compute`;
  const evidence = `on ${itemCount(n)} (95% interval ${range(interval, signedPoints)}), at ${cost}`;
  if (hasWon(best)) {
    return { kind: 'arm-won', sentence: `${arm.label} beat ${draft} by ${gap} ${evidence}.` };
  }
  if (significant && interval.high < 0) {
    const lead = arm.armIndex > 0 ? 'Reflection did not pay' : 'The first model did best';
    const sentence = `${lead}: ${draft} won, and the next best, ${arm.label}, lost ${gap} ${evidence}.`;
    return { kind: 'draft-won', sentence };
  }

  const isLevel = Math.abs(difference) < MIN_SHOWN_DIFFERENCE;
  const place = isLevel ? 'level with' : `${gap} ${difference > 0 ? 'ahead of' : 'behind'}`;
  const standing = `${arm.label} is ${place} ${draft}`;
  if (significant && clusters < n) {
    const sentence = `${standing} ${evidence}, but the gap is uneven across the ${clusters} patterns of question, so it may not hold for others.`;
    return { kind: 'uneven', sentence };
  }
  const worthwhile = `${MIN_USEFUL_GAIN * 100} points`;
  if (all.every((each) => rulesOutGain(each.comparison, all.length))) {
    const sentence = `No arm gained as much as ${worthwhile}: the best, ${arm.label}, is ${place} ${draft} ${evidence}.`;
    return { kind: 'level', sentence };
  }

  const needed = sizeNeeded(comparison, isLevel ? MIN_USEFUL_GAIN : difference, all.length);
  // This run did not settle it, so no answer below twice its size would be believable.
  const itemsNeeded = Number(Math.max(needed, 2 * n, 10).toPrecision(2));
  const sought = isLevel ? `a gap of ${worthwhile}` : 'a gap that size';
  const sentence = `This run is too small to tell: on ${itemCount(n)}, ${standing} at ${cost}, and it would take about ${itemCount(itemsNeeded)} to show ${sought}.`;
  return { kind: 'too-small', sentence, itemsNeeded };
}

/** Applies Holm's correction, and sorts the best arm first. */
function testCandidates(candidates: Candidate[]): Tested[] {
  const pValues = holmAdjust(candidates.map(({ comparison }) => comparison.pValue));
  return candidates
    .map((candidate, index) => ({ ...candidate, significant: pValues[index] < ALPHA }))
    .sort(
      (a, b) => b.comparison.difference - a.comparison.difference || a.arm.compute - b.arm.compute,
    );
}

/** A difference is real only where the corrected test and the interval agree. */
function hasWon({ significant, comparison }: Tested): boolean {
  return significant && comparison.interval.low > 0;
}

function rulesOutGain(comparison: Comparison, arms: number): boolean {
  const { interval, n } = comparison;
  return interval.high < MIN_USEFUL_GAIN && n >= sizeNeeded(comparison, MIN_USEFUL_GAIN, arms);
}

function sizeNeeded({ variance, n }: Comparison, gap: number, arms: number): number {
  const spread = Math.max(variance, Math.min(0.25, RULE_OF_THREE / n));
  return pairsNeeded(gap, spread, ALPHA / arms);
}
