import { quantileSorted, sum } from 'simple-statistics';
import { STAGE_KINDS, type StageKind } from '../../reflection/trace.ts';
import {
  netRateOf,
  rateOf,
  ratioOf,
  type Difference,
  type Estimate,
  type Rate,
} from './estimates.ts';
import { finished, groupReplies, wasHarmed, wasHelped, type Reply } from './replies.ts';

interface RateDefinition {
  label: string;
  meaning: string;
  /** The denominator and the numerator, as labels and as predicates. */
  amongLabel: string;
  hitLabel: string;
  among(reply: Reply): boolean;
  hit(reply: Reply): boolean;
  /** Which way is good, if either is. */
  better: 'higher' | 'lower' | null;
}

const hasRevision = ({ revision }: Reply): boolean => revision !== undefined;

/** A revision that was set aside, and that the user then chose, may never have been checked. */
const wasCheckedAgainstSources = (reply: Reply): boolean =>
  reply.hadSources &&
  [reply.versions[0]?.id, reply.answerId, reply.offeredId].includes(reply.standing?.id ?? '');

const DEFINITIONS = {
  gate: {
    label: 'Gate fired',
    meaning: 'Of the replies whose strategy asked the gate, those on which it fired.',
    amongLabel: 'gated',
    hitLabel: 'Fired',
    among: ({ gate }) => gate !== null,
    hit: ({ gate }) => gate!.fired,
    better: null,
  },
  reflected: {
    label: 'Reflected',
    meaning: 'Of all finished replies, those that had a second thought of any kind.',
    amongLabel: 'finished',
    hitLabel: 'Reflected',
    among: () => true,
    hit: ({ isReflected }) => isReflected,
    better: null,
  },
  kept: {
    label: 'Revision kept',
    meaning:
      'Of the revisions that replaced a draft or were offered beside it, those that are the answer now, after any choice of yours.',
    amongLabel: 'revised',
    hitLabel: 'The revision stands',
    among: hasRevision,
    hit: ({ standing, revision }) => standing === revision,
    better: null,
  },
  effectiveness: {
    label: 'Correction effectiveness',
    meaning:
      'Of the second thoughts that you or a code check could judge, those whose revision was better than the draft. Your choice counts first, then your thumbs on both versions, then the number of faults in what it says. Mending the form alone does not count.',
    amongLabel: 'judged',
    hitLabel: 'Better than the draft',
    among: ({ change }) => change !== null,
    hit: ({ change }) => change === 'better',
    better: 'higher',
  },
  overCorrection: {
    label: 'Over-correction',
    meaning:
      'Of all revisions, those that you or a code check found worse than the draft. One that nobody judged counts as no worse.',
    amongLabel: 'revised',
    hitLabel: 'Worse than the draft',
    among: hasRevision,
    hit: ({ change }) => change === 'worse',
    better: 'lower',
  },
  thumbs: {
    label: 'Thumbs up',
    meaning: 'Of the answers that you rated, those with a thumb up.',
    amongLabel: 'rated',
    hitLabel: 'Thumb up',
    among: ({ thumb }) => thumb !== null,
    hit: ({ thumb }) => thumb === 'up',
    better: 'higher',
  },
  unsupportedBefore: {
    label: 'Unsupported, before',
    meaning: 'Of the replies that had sources, those whose draft made a claim that they lack.',
    amongLabel: 'with sources',
    hitLabel: 'An unsupported claim in the draft',
    among: wasCheckedAgainstSources,
    hit: ({ versions }) => versions[0].unsupported > 0,
    better: 'lower',
  },
  unsupportedAfter: {
    label: 'Unsupported, after',
    meaning: 'Of the same replies, those whose answer still makes such a claim.',
    amongLabel: 'with sources',
    hitLabel: 'An unsupported claim in the answer',
    among: wasCheckedAgainstSources,
    hit: ({ standing }) => standing!.unsupported > 0,
    better: 'lower',
  },
} satisfies Record<string, RateDefinition>;

export type RateId = keyof typeof DEFINITIONS;
export const RATES: Record<RateId, RateDefinition> = DEFINITIONS;
export const RATE_IDS = Object.keys(RATES) as RateId[];

/** A rate with the replies behind it. */
export interface Measured {
  id: RateId;
  /** Null if the denominator is zero. */
  rate: Rate | null;
  among: Reply[];
  hits: Reply[];
}

/** A reply that was stopped or failed counts in no rate. */
export function measure(id: RateId, replies: Reply[]): Measured {
  const among = replies.filter((reply) => reply.isFinished && RATES[id].among(reply));
  const hits = among.filter(RATES[id].hit);
  return { id, rate: rateOf(hits.length, among.length), among, hits };
}

/** What one kind of stage costs in a reply that has it. */
export interface StageFigures {
  stage: StageKind;
  replies: Reply[];
  meanWritten: number;
  meanRead: number;
  medianMs: number;
  /** The 90th percentile. */
  slowMs: number;
  /** This stage's share of the time that all stages took. */
  share: number;
}

export function costsByStage(all: Reply[]): StageFigures[] {
  const done = finished(all);
  const totalMs = sum(done.map(({ draftMs, extraMs }) => draftMs + extraMs));
  return STAGE_KINDS.flatMap((stage) => {
    const replies = done.filter(({ costs }) => costs.some((cost) => cost.stage === stage));
    if (replies.length === 0) return [];
    const costs = replies.map((reply) => reply.costs.find((cost) => cost.stage === stage)!);
    const times = costs.map(({ ms }) => ms).sort((a, b) => a - b);
    return {
      stage,
      replies,
      meanWritten: sum(costs.map(({ written }) => written)) / costs.length,
      meanRead: sum(costs.map(({ read }) => read)) / costs.length,
      medianMs: quantileSorted(times, 0.5),
      slowMs: quantileSorted(times, 0.9),
      share: totalMs && sum(times) / totalMs,
    };
  });
}

/** A draft that was cut from the model's thinking has no time of its own to compare with. */
export function timed(replies: Reply[]): Reply[] {
  return finished(replies).filter(({ draftMs }) => draftMs > 0);
}

/** The extra time spent on reflection, as a share of the time spent on drafts. */
export function extraTimeOf(replies: Reply[]): Estimate | null {
  return ratioOf(timed(replies).map(({ extraMs, draftMs }) => [extraMs, draftMs]));
}

/** The benefit and the cost of reflection over some replies. */
export interface Balance {
  replies: Reply[];
  helped: Reply[];
  harmed: Reply[];
  /** The share of replies helped, less the share harmed. */
  gain: Difference | null;
  extraTime: Estimate | null;
  /** The extra time for each reply gained. Null where none was. */
  msPerGain: number | null;
}

export function balanceOf(all: Reply[]): Balance {
  const replies = finished(all);
  const [helped, harmed] = [replies.filter(wasHelped), replies.filter(wasHarmed)];
  const net = helped.length - harmed.length;
  return {
    replies,
    helped,
    harmed,
    gain: netRateOf(helped.length, harmed.length, replies.length),
    extraTime: extraTimeOf(replies),
    msPerGain: net > 0 ? sum(replies.map(({ extraMs }) => extraMs)) / net : null,
  };
}

/** One balance for each strategy, the most used first. */
export function balancesByStrategy(replies: Reply[]): (Balance & { strategy: string })[] {
  return [...groupReplies(finished(replies), ({ strategy }) => strategy)]
    .map(([strategy, own]) => ({
      strategy,
      ...balanceOf(own),
      // Off is the reference for the others, so it has no gain or extra time to estimate.
      ...(strategy === 'none' && { gain: null, extraTime: null }),
    }))
    .sort((a, b) => b.replies.length - a.replies.length);
}
