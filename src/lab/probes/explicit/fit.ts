import { foldsOf } from '../../experiments/calibration/folds.ts';
import { fitWeights } from '../../experiments/calibration/regression.ts';
import { classifyExplicit, featuresOf, type CueWeights } from './classifier.ts';
import type { HumanLabel } from './human-labels.ts';

export function fitCues(labels: readonly HumanLabel[]): CueWeights {
  // The regression was written for the gate, and so calls its outcome `wrong`.
  const examples = labels.map((label) => ({
    features: Object.fromEntries(featuresOf(label).map((name) => [name, 1])),
    wrong: label.explicit,
  }));
  const weights = Object.entries(fitWeights(examples, {}));
  return Object.fromEntries(weights.map(([name, weight]) => [name, Number(weight.toFixed(2))]));
}

/** Each row's label by weights that never saw its question. */
export function crossValidate(labels: readonly HumanLabel[]): boolean[] {
  const said: boolean[] = [];
  const rows = labels.map(({ question, explicit }) => ({ pattern: question, wrong: explicit }));
  for (const fold of foldsOf(rows, 0)) {
    const held = new Set(fold);
    const weights = fitCues(labels.filter((_, at) => !held.has(at)));
    for (const at of fold) said[at] = classifyExplicit(labels[at], weights);
  }
  return said;
}
