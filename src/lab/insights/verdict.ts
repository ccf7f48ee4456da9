import { probit } from 'simple-statistics';
import { mcnemarExact, pairsNeeded } from '../statistics.ts';
import type { BlindResults } from './blind-results.ts';
import type { Balance } from './costs.ts';
import { differenceOf, type Rate } from './estimates.ts';

/** A gain in satisfaction below this is not worth a wait. */
export const GAIN_WORTH_WAITING = 0.05;

/** Blind ratings in each arm, before they decide anything. */
const LEAST_RATINGS = 20;
/** A person may look after every rating, and at the usual 0.05 chance would often answer first. */
const LEVEL = 0.005;
const WIDENING = probit(1 - LEVEL / 2) / probit(0.975);
const GAP_TO_PLAN_FOR = 0.2;
const LEAST_GAP_TO_PLAN_FOR = 0.1;

type BlindFinding = 'liked-more' | 'liked-less' | 'liked-no-more';
/** `helps` and `harms` rest on the code checks, and on choices that were not blind. */
type Finding = BlindFinding | 'helps' | 'harms' | 'never-reflected' | 'cannot-tell';

/** Whether reflection earns its cost. A blind test that has an answer outranks all else. */
export function findingOf(blind: BlindResults, { replies, helped, harmed }: Balance): Finding {
  const settled = blindFindingOf(blind.reflected.satisfaction, blind.plain.satisfaction);
  if (settled) return settled;
  if (!replies.some(({ isReflected }) => isReflected)) return 'never-reflected';
  if (mcnemarExact(helped.length, harmed.length) >= LEVEL) return 'cannot-tell';
  return helped.length > harmed.length ? 'helps' : 'harms';
}

/** From each arm's satisfaction. Null while the test has no answer. */
export function blindFindingOf(reflected: Rate | null, plain: Rate | null): BlindFinding | null {
  if (!reflected || !plain || Math.min(reflected.count, plain.count) < LEAST_RATINGS) return null;
  const { value, interval } = differenceOf(reflected, plain);
  const [low, high] = [interval.low, interval.high].map((end) => value + (end - value) * WIDENING);
  if (high < 0) return 'liked-less';
  if (high < GAIN_WORTH_WAITING) return 'liked-no-more';
  return low > 0 ? 'liked-more' : null;
}

/** About how many blind ratings in all would show the gap seen so far, or else a large one. */
export function ratingsNeeded({ plain, reflected, satisfactionGap }: BlindResults): {
  gap: number;
  ratings: number;
} {
  const have = plain.rated.length + reflected.rated.length;
  const isTelling = Math.min(plain.rated.length, reflected.rated.length) >= LEAST_RATINGS;
  const gap = isTelling
    ? Math.max(LEAST_GAP_TO_PLAN_FOR, Math.abs(satisfactionGap!.value))
    : GAP_TO_PLAN_FOR;
  // Two of each thumb are added, so that a run of one kind does not promise a quick answer.
  const share = (plain.liked.length + reflected.liked.length + 2) / (have + 4);
  const ratings = 2 * pairsNeeded(gap, 2 * share * (1 - share), LEVEL);
  // The ratings so far did not settle it, so no smaller number would be believable.
  return { gap, ratings: Number(Math.max(ratings, 2 * have, 2 * LEAST_RATINGS).toPrecision(2)) };
}
