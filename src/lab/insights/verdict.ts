import { probit } from 'simple-statistics';
import type { BlindTurn } from '../../reflection/trace.ts';
import { mcnemarExact, pairsNeeded } from '../statistics.ts';
import type { Balance } from './rates.ts';
import {
  differenceOf,
  hasInterval,
  meanOf,
  rateOf,
  type Difference,
  type Estimate,
  type Rate,
} from './estimates.ts';
import { finished, type Reply } from './replies.ts';

export interface ArmResults {
  arm: BlindTurn['arm'];
  /** Every turn that was assigned to this arm, finished or not. */
  turns: Reply[];
  finished: Reply[];
  /** The finished turns with a thumb that was given before the reveal. */
  rated: Reply[];
  liked: Reply[];
  satisfaction: Rate | null;
  meanMs: Estimate | null;
}

export interface BlindResults {
  plain: ArmResults;
  reflected: ArmResults;
  /** Each gap is the reflected arm's figure minus the plain arm's. */
  satisfactionGap: Difference | null;
  timeGap: Difference | null;
  /** How often a reflected reply is rated above a plain one, over all pairs. A tie counts half. */
  winRate: Difference | null;
}

/** A turn counts for its arm even where the gate let its draft pass: that is part of the strategy. */
export function blindResultsOf(turns: Reply[]): BlindResults {
  const [plain, reflected] = [armResults('plain', turns), armResults('reflected', turns)];
  const gap = (of: 'satisfaction' | 'meanMs'): Difference | null => {
    const [a, b] = [reflected[of], plain[of]];
    return hasInterval(a) && hasInterval(b) ? differenceOf(a, b) : null;
  };
  const satisfactionGap = gap('satisfaction');
  return {
    plain,
    reflected,
    satisfactionGap,
    timeGap: gap('meanMs'),
    winRate: satisfactionGap && winRateFrom(satisfactionGap),
  };
}

function armResults(arm: BlindTurn['arm'], all: Reply[]): ArmResults {
  const turns = all.filter(({ blind }) => blind?.arm === arm);
  const done = finished(turns);
  const rated = done.filter(({ reveal }) => reveal?.thumb);
  const liked = rated.filter(({ reveal }) => reveal!.thumb === 'up');
  return {
    arm,
    turns,
    finished: done,
    rated,
    liked,
    satisfaction: rateOf(liked.length, rated.length),
    meanMs: meanOf(done.map(({ draftMs, extraMs }) => draftMs + extraMs)),
  };
}

/** With binary ratings, wins minus losses over all pairs equals the gap in satisfaction. */
function winRateFrom({ value, interval, count }: Difference): Difference {
  const rate = (gap: number): number => (1 + gap) / 2;
  const { low, high } = interval;
  return { value: rate(value), interval: { low: rate(low), high: rate(high) }, count };
}

/** A gain in satisfaction below this is not worth a wait. */
export const MIN_USEFUL_GAIN = 0.05;

/** The number of blind ratings that each arm needs before the test decides anything. */
const MIN_RATINGS = 20;
/**
 * The user may look after every rating, and at the usual 0.05 that would often find a false gap.
 */
const ALPHA = 0.005;
const WIDENING = probit(1 - ALPHA / 2) / probit(0.975);
const DEFAULT_PLANNED_GAP = 0.2;
const MIN_PLANNED_GAP = 0.1;

type BlindFinding = 'liked-more' | 'liked-less' | 'liked-no-more';
/** `helps` and `harms` rest on the code checks, and on choices that were not blind. */
type Finding = BlindFinding | 'helps' | 'harms' | 'never-reflected' | 'cannot-tell';

/** Whether reflection earns its cost. A blind test that has an answer outranks all else. */
export function findingOf(blind: BlindResults, { replies, helped, harmed }: Balance): Finding {
  const settled = blindFindingOf(blind.reflected.satisfaction, blind.plain.satisfaction);
  if (settled) return settled;
  if (!replies.some(({ isReflected }) => isReflected)) return 'never-reflected';
  if (mcnemarExact(helped.length, harmed.length) >= ALPHA) return 'cannot-tell';
  return helped.length > harmed.length ? 'helps' : 'harms';
}

/** Compares the arms' satisfaction. It returns null while the test has no answer. */
export function blindFindingOf(reflected: Rate | null, plain: Rate | null): BlindFinding | null {
  if (!reflected || !plain || Math.min(reflected.count, plain.count) < MIN_RATINGS) return null;
  const { value, interval } = differenceOf(reflected, plain);
  const [low, high] = [interval.low, interval.high].map((end) => value + (end - value) * WIDENING);
  if (high < 0) return 'liked-less';
  if (high < MIN_USEFUL_GAIN) return 'liked-no-more';
  return low > 0 ? 'liked-more' : null;
}

/** Estimates how many blind ratings in all would show the gap seen so far, or else a large gap. */
export function ratingsNeeded({ plain, reflected, satisfactionGap }: BlindResults): {
  gap: number;
  ratings: number;
} {
  const have = plain.rated.length + reflected.rated.length;
  const hasEnough = Math.min(plain.rated.length, reflected.rated.length) >= MIN_RATINGS;
  const gap = hasEnough
    ? Math.max(MIN_PLANNED_GAP, Math.abs(satisfactionGap!.value))
    : DEFAULT_PLANNED_GAP;
  // Two pseudo-counts of each thumb keep a streak of one kind from promising a quick answer.
  const share = (plain.liked.length + reflected.liked.length + 2) / (have + 4);
  const ratings = 2 * pairsNeeded(gap, 2 * share * (1 - share), ALPHA);
  // The ratings so far did not settle it, so no smaller number would be believable.
  return { gap, ratings: Number(Math.max(ratings, 2 * have, 2 * MIN_RATINGS).toPrecision(2)) };
}
