import { quantileSorted, sum } from 'simple-statistics';
import { STAGE_KINDS, type StageKind } from '../../reflection/trace.ts';
import { netRateOf, ratioOf, type Difference, type Estimate } from './estimates.ts';
import { finished, groupedBy, wasHarmed, wasHelped, type Reply } from './replies.ts';

/** What one kind of stage costs in a reply that has it. */
export interface StageFigures {
  stage: StageKind;
  replies: Reply[];
  meanWritten: number;
  meanRead: number;
  medianMs: number;
  /** Nine replies in ten take no longer. */
  slowMs: number;
  /** Of the time that all stages took. */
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

/** The time beyond the drafts, as a share of the drafts' own. */
export function extraTimeOf(replies: Reply[]): Estimate | null {
  return ratioOf(timed(replies).map(({ extraMs, draftMs }) => [extraMs, draftMs]));
}

/** What reflection brought, and what it took. */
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

/** The most used first. */
export function balancesByStrategy(replies: Reply[]): (Balance & { strategy: string })[] {
  return [...groupedBy(finished(replies), ({ strategy }) => strategy)]
    .map(([strategy, own]) => ({
      strategy,
      ...balanceOf(own),
      // Off is what the others are measured against, so it has neither to be unsure of.
      ...(strategy === 'none' && { gain: null, extraTime: null }),
    }))
    .sort((a, b) => b.replies.length - a.replies.length);
}
