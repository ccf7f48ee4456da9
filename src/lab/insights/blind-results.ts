import type { BlindTurn } from '../../reflection/trace.ts';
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
  /** Every turn that the coin gave it, whatever came of the turn. */
  turns: Reply[];
  finished: Reply[];
  /** Those with a thumb that was given before the reveal. */
  rated: Reply[];
  liked: Reply[];
  satisfaction: Rate | null;
  meanMs: Estimate | null;
}

export interface BlindResults {
  plain: ArmResults;
  reflected: ArmResults;
  /** Each of the next two is the reflected arm's figure less the plain one's. */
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

/** With two grades, wins less losses over all pairs is exactly the gap in satisfaction. */
function winRateFrom({ value, interval, count }: Difference): Difference {
  const rate = (gap: number): number => (1 + gap) / 2;
  const { low, high } = interval;
  return { value: rate(value), interval: { low: rate(low), high: rate(high) }, count };
}
