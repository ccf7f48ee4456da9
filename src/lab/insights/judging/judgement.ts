import type { ModelInfo } from '../../../engine/model.ts';
import { offeredIn, versionsOf, type Trace } from '../../../reflection/trace.ts';
import type { OutcomeKind, Stage } from '../../../reflection/trace.ts';

export const SIDES = ['draft', 'revision'] as const;
export type Side = (typeof SIDES)[number];

/** The judge's look at the two answers in one order. */
export interface Reading {
  first: Side;
  winner: Side;
  /** Of the revision against the draft, by the odds that the judge gave their letters. */
  revisionChance: number;
  reason: string;
}

export const OBSTACLES = ['same', 'too-long'] as const;

export interface Comparison {
  /** One for each order, or none where something stood in the way. */
  readings: Reading[];
  obstacle: (typeof OBSTACLES)[number] | null;
}

export interface Judgement extends Comparison {
  traceId: string;
  draftId: string;
  revisionId: string;
  judge: ModelInfo;
  templateChecksum: string;
  judgedAt: number;
}

/** The side that won in both orders. A judge that follows the order has no verdict. */
export function verdictOf({ readings }: Comparison): Side | null {
  return readings.length === 2 && readings[0].winner === readings[1].winner
    ? readings[0].winner
    : null;
}

/** Whether a reply ended with a revision as its answer, or beside it. */
export function hasRevision(outcome: OutcomeKind | undefined): boolean {
  return outcome === 'repaired' || outcome === 'revised' || outcome === 'offered';
}

export function pairOf(trace: Trace): Record<Side, Stage> | null {
  const [draft, ...revisions] = versionsOf(trace);
  const revision = offeredIn(trace) ?? revisions.find(({ id }) => id === trace.answerId);
  return revision && hasRevision(trace.outcome?.kind) ? { draft, revision } : null;
}
