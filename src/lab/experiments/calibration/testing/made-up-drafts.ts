import { probit } from 'simple-statistics';
import { createRandom } from '../../../../engine/random.ts';
import type { Calibration } from '../../../../reflection/gate/calibration.ts';
import type { AnswerKind } from '../../../../reflection/gate/kind.ts';
import type { Weights } from '../../../../reflection/gate/score.ts';
import { stageOf, traceOf, type Sketch } from '../../../../reflection/testing/made-up.ts';
import { expandArms } from '../../arms.ts';
import type { FinishedItem } from '../../experiment.ts';
import { madeUpRun } from '../../testing/made-up-run.ts';
import type { Draft } from '../calibrate.ts';

/** A dozen features, of which two matter. */
export const TRUE_WEIGHTS: Weights = {
  ...Object.fromEntries([...'abcdefghijkl'].map((name) => [name, 0])),
  bias: -0.5,
  a: 1.2,
  b: -0.7,
};

export function madeUpDrafts(count: number, seed = 1, truth = TRUE_WEIGHTS): Draft[] {
  const random = createRandom(seed);
  return Array.from({ length: count }, () => {
    const names = Object.keys(truth);
    const values = names.map((name) => (name === 'bias' ? 1 : probit(random.float())));
    const logOdds = names.reduce((sum, name, at) => sum + truth[name] * values[at], 0);
    const features = Object.fromEntries(names.map((name, at) => [name, values[at]]));
    const wrong = random.float() < 1 / (1 + Math.exp(-logOdds));
    return { reading: { kind: 'working', features }, faulty: false, wrong };
  });
}

export function requestWith(weights: Weights, kind: AnswerKind = 'working') {
  const names = { model: 'test/small', precision: 'q8', source: 'A test' } as const;
  const own = { weights, labelled: true, drafts: 0, scores: [], faulty: 0 };
  const prior: Calibration = { format: 1, ...names, kinds: { [kind]: own } };
  return { ...names, labels: true, prior };
}

/**
 * A run with traces but no stored readings. Every other draft is wrong, and tends to doubt its
 * number more. `critique` fixes half of those; `auto` does the same on one item in four.
 */
export function doubtfulRun(count: number, design: object = {}) {
  const arms = expandArms(['critique', 'auto']);
  const reflects = (item: number, arm: number) => arm === 1 || (arm === 2 && item % 4 === 1);
  const { experiment, results } = madeUpRun({
    count,
    arms,
    credit: ({ item, arm }) => Number(item % 2 === 0 || (reflects(item, arm) && item % 4 === 1)),
    outcome: ({ item, arm }) => ({
      reflected: reflects(item, arm),
      compute: reflects(item, arm) ? 3000 : 1000,
    }),
    ...design,
  });
  const gate = { score: 1, threshold: 2, fired: false, cause: null };
  const finished: FinishedItem[] = results.map((result, item) => {
    const bits = (item % 2) + 1.5 * createRandom(item).float();
    const words: Sketch[] = [`${item}`, ' +', ' 1', ' =', ' ', [`${item + 1}`, bits], '.'];
    const stages = [stageOf('draft', words)];
    return { result, traces: result.arms.map(({ traceId: id }) => traceOf(stages, { id, gate })) };
  });
  return { experiment, results, finished };
}
