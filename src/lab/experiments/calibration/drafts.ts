import {
  factFeatures,
  readDraft,
  workingFeatures,
  type Features,
  type Reading,
} from '../../../reflection/gate/score.ts';
import { fullTokens, versionsOf, type Trace } from '../../../reflection/trace.ts';
import { findScorer } from '../../tasks/scorers/index.ts';
import type { Experiment, ItemResult } from '../experiment.ts';
import { attemptsOf, type Attempt } from '../summary.ts';

/** All that a calibration needs of one plain draft. */
export interface Draft {
  reading: Reading;
  /** Whether a check failed. */
  faulty: boolean;
  /** Null on a graded task. */
  wrong: boolean | null;
  /** Drafts of one pattern are not independent. */
  pattern?: string;
}

export interface RunDraft extends Draft {
  result: ItemResult;
}

const TRACES_AT_ONCE = 25;

/**
 * One model's plain drafts, less those that did not fit its window. A draft that was stored without
 * today's features is read again from its trace, which `plainTrace` fetches.
 */
export async function draftsOf(
  { experiment, results }: { experiment: Experiment; results: ItemResult[] },
  modelIndex: number,
  plainTrace: (result: ItemResult) => Promise<Trace | null>,
): Promise<RunDraft[]> {
  const scorer = findScorer(experiment.scorer);
  const today = {
    working: namesIn(workingFeatures([], '')),
    fact: namesIn(factFeatures([], '')),
    open: '',
  };

  async function read({ item, result }: Attempt): Promise<Omit<Draft, 'wrong'> | null> {
    const { reading, faulty = false } = result;
    if (reading && namesIn(reading.features) === today[reading.kind]) return { reading, faulty };
    const trace = await plainTrace(result);
    if (!trace?.gate) return null;
    const asked = scorer.prompt(item, experiment.databases).findLast(({ role }) => role === 'user');
    return {
      reading: readDraft(fullTokens(versionsOf(trace)[0]), asked?.content ?? ''),
      faulty: trace.gate.cause === 'check',
    };
  }

  async function toDrafts(attempt: Attempt): Promise<RunDraft[]> {
    const { item, result, outcome } = attempt;
    const known = outcome.fault === null && (await read(attempt));
    const wrong = outcome.score.correct === null ? null : !outcome.score.correct;
    return known ? [{ ...known, wrong, pattern: item.pattern, result }] : [];
  }

  const attempts = attemptsOf(experiment, results, { modelIndex, armIndex: 0 });
  const drafts: RunDraft[] = [];
  for (let at = 0; at < attempts.length; at += TRACES_AT_ONCE) {
    const some = await Promise.all(attempts.slice(at, at + TRACES_AT_ONCE).map(toDrafts));
    drafts.push(...some.flat());
  }
  return drafts;
}

function namesIn(features: Features): string {
  return Object.keys(features).sort().join();
}
