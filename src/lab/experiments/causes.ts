import { sum } from 'simple-statistics';
import { creditOf } from './experiment.ts';
import type { Attempt } from './summary.ts';

/** What came of the items on which the gate fired for one cause. */
export interface CauseGain {
  fired: number;
  /** In credit over all the arm's items, so that the two causes add up to its gain. */
  gain: number;
  /** The items that became better, and worse, than the plain draft. */
  fixes: number;
  breaks: number;
}

export type GainByCause = Record<'check' | 'doubt', CauseGain>;

/** Null for an arm that has no gate. */
export function gainByCause(attempts: Attempt[]): GainByCause | null {
  if (!attempts.some(({ outcome }) => outcome.gate)) return null;
  const from = (cause: keyof GainByCause): CauseGain => {
    const gains = attempts
      .filter(({ outcome }) => outcome.gate?.cause === cause)
      .map(({ outcome, result }) => creditOf(outcome.score) - creditOf(result.arms[0].score));
    return {
      fired: gains.length,
      gain: sum(gains) / attempts.length,
      fixes: gains.filter((gain) => gain > 0).length,
      breaks: gains.filter((gain) => gain < 0).length,
    };
  };
  return { check: from('check'), doubt: from('doubt') };
}
