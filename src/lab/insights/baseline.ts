import { criticPromptChecksum, type CriticPrompt } from '../../reflection/critic-prompt.ts';
import type { Feedback, ReflectionSettings } from '../../reflection/settings.ts';
import {
  differenceOf,
  hasInterval,
  rateOf,
  type Difference,
  type Estimate,
  type Rate,
} from './estimates.ts';
import { extraTimeOf, measure, RATE_IDS, RATES, type Measured, type RateId } from './rates.ts';
import { finished, groupReplies, type Reply } from './replies.ts';

/** The preferences that decide how chat reflects: what a baseline remembers and a remedy changes. */
export interface ChatSettings extends Omit<ReflectionSettings, 'signal' | 'maxTokens'> {
  /** The id of a strategy, or `thorough`. */
  strategy: string;
  feedback: Exclude<Feedback, 'sql'>;
  criticPrompt: CriticPrompt;
}

export const CHAT_SETTING_NAMES: Record<keyof ChatSettings, string> = {
  strategy: 'strategy',
  budget: 'budget',
  budgetOf: 'kind of budget',
  threshold: 'threshold',
  rounds: 'rounds',
  samples: 'attempts',
  leastThinking: 'least thinking',
  mostThinking: 'most thinking',
  feedback: 'feedback',
  criticPrompt: 'critic’s prompt',
};

export function keysOf(settings: Partial<ChatSettings>): (keyof ChatSettings)[] {
  return (Object.keys(CHAT_SETTING_NAMES) as (keyof ChatSettings)[]).filter(
    (key) => key in settings,
  );
}

export function valuesAt(
  keys: (keyof ChatSettings)[],
  from: Partial<ChatSettings>,
): Partial<ChatSettings> {
  return Object.fromEntries(keys.map((key) => [key, from[key]]));
}

/** What must change for `current` to agree with `wanted`. */
export function changesTo(
  wanted: Partial<ChatSettings>,
  current: ChatSettings,
): Partial<ChatSettings> {
  const differs = (key: keyof ChatSettings): boolean =>
    key === 'criticPrompt'
      ? criticPromptChecksum(wanted[key]) !== criticPromptChecksum(current[key])
      : wanted[key] !== current[key];
  return valuesAt(keysOf(wanted).filter(differs), wanted);
}

/** A snapshot of the figures of some replies. Later changes to those replies do not alter it. */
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

/** The number of replies that each side of a comparison needs before a difference is reported. */
export const MIN_REPLIES = 20;

type Figures = Pick<Baseline, 'from' | 'until' | 'traceIds' | 'rates' | 'extraTime'>;

/** The replies must come oldest first, and at least one must be finished. */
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
export function typicalReply(all: Reply[]): Reply {
  const replies = finished(all);
  const reflected = replies.filter(({ isReflected }) => isReflected);
  const groups = groupReplies(
    reflected.length > 0 ? reflected : replies,
    ({ strategy }) => strategy,
  );
  return [...groups.values()].sort((a, b) => b.length - a.length)[0].at(-1)!;
}

export function laterThan({ until }: Baseline, replies: Reply[]): Reply[] {
  return finished(replies).filter(({ createdAt }) => createdAt > until);
}

export type Drift = 'too-few' | 'unclear' | 'higher' | 'lower';

/** A figure of the baseline against the same figure of the later replies. */
export interface Comparison {
  before: Estimate | null;
  now: Estimate | null;
  gap: Difference | null;
  drift: Drift;
}

interface RateComparison extends Omit<Comparison, 'now'> {
  before: Rate | null;
  now: Measured;
  isWorse: boolean;
}

export function compareRate(id: RateId, baseline: Baseline, replies: Reply[]): RateComparison {
  const saved = baseline.rates[id];
  const before = saved ? rateOf(saved.hits, saved.count) : null;
  const now = measure(id, laterThan(baseline, replies));
  const { gap, drift } = compare(before, now.rate);
  const { better } = RATES[id];
  const isWorse = better !== null && drift === (better === 'higher' ? 'lower' : 'higher');
  return { before, now, gap, drift, isWorse };
}

export function compareExtraTime(baseline: Baseline, replies: Reply[]): Comparison {
  return compare(baseline.extraTime, extraTimeOf(laterThan(baseline, replies)));
}

export function compare(before: Estimate | null, now: Estimate | null): Comparison {
  if (!hasInterval(before) || !hasInterval(now))
    return { before, now, gap: null, drift: 'too-few' };
  const gap = differenceOf(now, before);
  const { low, high } = gap.interval;
  const direction = low > 0 ? 'higher' : high < 0 ? 'lower' : 'unclear';
  const isTooFew = Math.min(before.count, now.count) < MIN_REPLIES;
  return { before, now, gap, drift: isTooFew ? 'too-few' : direction };
}
