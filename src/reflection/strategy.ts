import type { Sampling } from '../engine/model.ts';
import type { Session } from './session.ts';
import type { ReflectionSettings } from './settings.ts';
import type { Outcome, Stage } from './trace.ts';

export interface Strategy {
  id: string;
  label: string;
  description: string;
  /** The settings that change what it does; an experiment varies only these. */
  uses: (keyof ReflectionSettings)[];
  /** In an experiment it learns whether its answer is right, which every result must say. */
  hearsOracle?: boolean;
  /** Writes the `draft` stage, for a strategy that thinks before it answers. */
  draft?(session: Session, sampling?: Sampling): Promise<Stage>;
  /** Goes on from a finished draft, which is the answer until the strategy accepts another. */
  reflect(session: Session, draft: Stage): Promise<Outcome>;
}

/** A strategy of the developer's own. Its id goes into the trace. */
export type CustomStrategy = Pick<Strategy, 'id' | 'draft' | 'reflect'>;
