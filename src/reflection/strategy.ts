import type { Sampling } from '../engine/model.ts';
import type { Session } from './session.ts';
import type { ReflectionSettings } from './settings.ts';
import type { Evidence, Finding, Outcome, Stage } from './trace.ts';

export interface Strategy {
  id: string;
  label: string;
  description: string;
  /** The settings that affect the strategy. An experiment varies only these. */
  uses: (keyof ReflectionSettings)[];
  /** In an experiment the strategy is told whether its answer is right, and results must say so. */
  hearsOracle?: boolean;
  /** Writes the `draft` stage, for a strategy that thinks before it answers. */
  draft?(session: Session, sampling?: Sampling): Promise<Stage>;
  /** Works on a finished draft, which is the answer until the strategy accepts another version. */
  reflect(session: Session, draft: Stage): Promise<Outcome>;
}

/** A strategy of the developer's own. Its id goes into the trace. */
export type CustomStrategy = Pick<Strategy, 'id' | 'draft' | 'reflect'>;

/** A version of the answer, as it passes from one remedy to the next. */
export interface Candidate {
  version: Stage;
  /** The parent of the next stage in the trace. */
  parent: Stage;
}

export interface Repair extends Candidate {
  repaired: Finding[];
  /** A version that keeps the rules but not all of the content, for the user to choose. */
  offered?: Stage;
}

/** The result of a second opinion. Its `version` is the rival answer, if there is one. */
export interface Opinion extends Candidate {
  verdict: 'confirmed' | 'overruled' | 'undecided';
  reason: string;
  /** What speaks for `version`, if it becomes the answer. */
  evidence?: Evidence;
}

/** The outcome after further reflection that left the answer as it was. */
export function extendOutcome(outcome: Outcome, reason: string): Outcome {
  const kind = outcome.kind === 'unreflected' ? 'kept' : outcome.kind;
  return { ...outcome, kind, reason: `${outcome.reason} ${reason}` };
}
