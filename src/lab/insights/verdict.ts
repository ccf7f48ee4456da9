import { pairsNeeded } from '../statistics/intervals.ts';
import { mcnemarExact } from '../statistics/significance.ts';
import type { BlindResults } from './blind-results.ts';
import type { Balance } from './costs.ts';

/** Blind ratings in each arm, before they decide anything. */
export const LEAST_RATINGS = 20;
/** Replies helped or harmed, before they hint at anything. */
export const LEAST_CHANGES = 10;
/** A gain in satisfaction below this is not worth a wait. */
export const GAIN_WORTH_WAITING = 0.05;

const LEVEL = 0.05;
const GAP_TO_PLAN_FOR = 0.1;

export type Finding =
  /** These three rest on the blind test. */
  | 'liked-more'
  | 'liked-less'
  | 'liked-no-more'
  /** These two rest on the code checks and on choices that were not blind. */
  | 'helps'
  | 'harms'
  | 'never-reflected'
  | 'cannot-tell';

/** Whether reflection earns its cost. A blind test that has an answer outranks all else. */
export function findingOf(blind: BlindResults, { replies, helped, harmed }: Balance): Finding {
  const { plain, reflected, satisfactionGap } = blind;
  if (satisfactionGap && Math.min(plain.rated.length, reflected.rated.length) >= LEAST_RATINGS) {
    const { low, high } = satisfactionGap.interval;
    if (high < 0) return 'liked-less';
    if (high < GAIN_WORTH_WAITING) return 'liked-no-more';
    if (low > 0) return 'liked-more';
  }
  if (!replies.some(({ isReflected }) => isReflected)) return 'never-reflected';
  const isEnough = helped.length + harmed.length >= LEAST_CHANGES;
  if (!isEnough || mcnemarExact(helped.length, harmed.length) >= LEVEL) return 'cannot-tell';
  return helped.length > harmed.length ? 'helps' : 'harms';
}

/** About how many blind ratings in all would show the gap seen so far, or else one of 10 points. */
export function ratingsNeeded({ plain, reflected, satisfactionGap }: BlindResults): {
  gap: number;
  ratings: number;
} {
  const have = plain.rated.length + reflected.rated.length;
  const isTelling = Math.min(plain.rated.length, reflected.rated.length) >= LEAST_RATINGS;
  const gap = Math.max(GAP_TO_PLAN_FOR, isTelling ? Math.abs(satisfactionGap!.value) : 0);
  // Two of each thumb are added, so that a run of one kind does not promise a quick answer.
  const share = (plain.liked.length + reflected.liked.length + 2) / (have + 4);
  const ratings = 2 * pairsNeeded(gap, 2 * share * (1 - share), LEVEL);
  // The ratings so far did not settle it, so no smaller number would be believable.
  return { gap, ratings: Number(Math.max(ratings, 2 * have, 2 * LEAST_RATINGS).toPrecision(2)) };
}
