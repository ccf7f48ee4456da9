import type { ChatSettings } from './chat-settings.ts';
import { extraTimeOf } from './costs.ts';
import { differenceOf, rateOf, type Difference, type Estimate, type Rate } from './estimates.ts';
import { measure, RATE_IDS, RATES, type Measured, type RateId } from './rates.ts';
import { finished, groupedBy, type Reply } from './replies.ts';

/** The figures of some replies as they stood when it was saved. No later change alters them. */
export interface Baseline {
  id: string;
  savedAt: number;
  /** The model and strategy that were chosen, in words. */
  label: string;
  /** When its first and last replies were written. Only replies after the last are compared. */
  from: number;
  until: number;
  traceIds: string[];
  rates: Partial<Record<RateId, Pick<Rate, 'hits' | 'count'>>>;
  extraTime: Estimate | null;
  settings: ChatSettings;
}

/** Replies on each side of a comparison, before a difference is called one. */
export const LEAST_REPLIES = 20;

type Figures = Pick<Baseline, 'from' | 'until' | 'traceIds' | 'rates' | 'extraTime'>;

/** The replies come oldest first, and at least one is finished. */
export function baselineFiguresOf(all: Reply[]): Figures {
  const replies = finished(all);
  const counts = RATE_IDS.map((id) => {
    const { hits, among } = measure(id, replies);
    return [id, { hits: hits.length, count: among.length }];
  });
  return {
    from: replies[0].createdAt,
    until: replies.at(-1)!.createdAt,
    traceIds: replies.map(({ id }) => id),
    rates: Object.fromEntries(counts),
    extraTime: extraTimeOf(replies),
  };
}

/** The reply whose settings stand for them all: the latest of the strategy that reflected most. */
export function typicalOf(all: Reply[]): Reply {
  const replies = finished(all);
  const reflected = replies.filter(({ isReflected }) => isReflected);
  const groups = groupedBy(reflected.length > 0 ? reflected : replies, ({ strategy }) => strategy);
  return [...groups.values()].sort((a, b) => b.length - a.length)[0].at(-1)!;
}

export function laterThan({ until }: Baseline, replies: Reply[]): Reply[] {
  return finished(replies).filter(({ createdAt }) => createdAt > until);
}

export type Drift = 'too-few' | 'unclear' | 'higher' | 'lower';

export interface Comparison {
  before: Rate | null;
  now: Measured;
  gap: Difference | null;
  drift: Drift;
  isWorse: boolean;
}

export function compare(id: RateId, baseline: Baseline, replies: Reply[]): Comparison {
  const saved = baseline.rates[id];
  const before = saved ? rateOf(saved.hits, saved.count) : null;
  const now = measure(id, laterThan(baseline, replies));
  const gap = before && now.rate && differenceOf(now.rate, before);
  const drift = driftOf(gap, Math.min(before?.count ?? 0, now.among.length));
  const { better } = RATES[id];
  const isWorse = better !== null && drift === (better === 'higher' ? 'lower' : 'higher');
  return { before, now, gap, drift, isWorse };
}

export function driftOf(gap: Difference | null, smallerCount: number): Drift {
  if (!gap || smallerCount < LEAST_REPLIES) return 'too-few';
  if (gap.interval.low > 0) return 'higher';
  return gap.interval.high < 0 ? 'lower' : 'unclear';
}
