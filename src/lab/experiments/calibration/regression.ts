import { Matrix, solve } from 'ml-matrix';
import { mean } from 'simple-statistics';
import { createRandom } from '../../../engine/random.ts';
import type { Features, Weights } from '../../../reflection/gate/score.ts';
import type { Draft } from './calibrate.ts';

interface Example {
  features: Features;
  wrong: boolean;
}

// For features of order 1, ten is worth about fifty drafts: forty can nudge good weights but not
// wreck them. Weights that start from nothing are held more loosely.
const PULL_TO_PRIOR = 10;
const PULL_TO_ZERO = 1;
// How often a model is wrong changes with the task, so the bias is nearly free.
const PULL_ON_BIAS = 0.01;

const MOST_STEPS = 100;
const CLOSE_ENOUGH = 1e-8;

/** Ridge logistic regression for the log-odds of being wrong, with the ridge centred on `prior`. */
export function fitWeights(examples: readonly Example[], prior: Weights): Weights {
  if (examples.length === 0) return prior;
  const names = [...new Set(examples.flatMap(({ features }) => Object.keys(features)))];
  const rows = examples.map(({ features }) => names.map((name) => features[name] ?? 0));
  const centre = names.map((name) => prior[name] ?? 0);
  const pull = names.some((name) => name !== 'bias' && prior[name]) ? PULL_TO_PRIOR : PULL_TO_ZERO;
  const pulls = names.map((name) => (name === 'bias' ? PULL_ON_BIAS : pull));

  function loss(weights: number[]): number {
    const penalty = weights.reduce((sum, w, at) => sum + pulls[at] * (w - centre[at]) ** 2, 0);
    return rows.reduce((sum, row, at) => {
      const against = examples[at].wrong ? -dot(row, weights) : dot(row, weights);
      return sum + Math.max(0, against) + Math.log1p(Math.exp(-Math.abs(against)));
    }, penalty / 2);
  }

  function newtonStep(weights: number[]): number[] {
    const slope = weights.map((weight, at) => pulls[at] * (weight - centre[at]));
    const curvature = Matrix.diag(pulls).to2DArray();
    for (const [at, row] of rows.entries()) {
      const chance = 1 / (1 + Math.exp(-dot(row, weights)));
      for (let i = 0; i < row.length; i++) {
        slope[i] += (chance - Number(examples[at].wrong)) * row[i];
        const factor = chance * (1 - chance) * row[i];
        for (let j = 0; j < row.length; j++) curvature[i][j] += factor * row[j];
      }
    }
    return solve(new Matrix(curvature), Matrix.columnVector(slope)).to1DArray();
  }

  let weights = centre;
  for (let count = 0; count < MOST_STEPS; count++) {
    let step = newtonStep(weights);
    const moved = (): number[] => weights.map((weight, at) => weight - step[at]);
    const isTiny = (): boolean => step.every((size) => Math.abs(size) < CLOSE_ENOUGH);
    // From a prior that is far off, a whole step overshoots.
    const before = loss(weights);
    while (!isTiny() && loss(moved()) >= before) step = step.map((size) => size / 2);
    if (isTiny()) break;
    weights = moved();
  }
  return Object.fromEntries(names.map((name, at) => [name, weights[at]]));
}

function dot(a: number[], b: number[]): number {
  return a.reduce((sum, value, at) => sum + value * b[at], 0);
}

const MOST_FOLDS = 10;

/** The positions of the drafts, pattern by pattern. One pattern alone leaves each draft by itself. */
export function clustersOf(drafts: readonly Pick<Draft, 'pattern'>[]): number[][] {
  const clusters = new Map<string | number, number[]>();
  for (const [at, { pattern = at }] of drafts.entries()) {
    if (!clusters.has(pattern)) clusters.set(pattern, []);
    clusters.get(pattern)!.push(at);
  }
  return clusters.size > 1 ? [...clusters.values()] : drafts.map((_, at) => [at]);
}

/**
 * The positions of the drafts in each fold. A pattern stays whole, and wrong drafts are dealt out
 * evenly: a fold with more than its share would be scored by weights that expect too few.
 */
export function foldsOf(
  drafts: readonly Pick<Draft, 'pattern' | 'wrong'>[],
  seed: number,
): number[][] {
  const clusters = createRandom(seed)
    .shuffled(clustersOf(drafts))
    .map((places) => ({ places, wrong: mean(places.map((at) => Number(drafts[at].wrong))) }))
    .sort((a, b) => a.wrong - b.wrong);
  const count = Math.min(MOST_FOLDS, clusters.length);
  return Array.from({ length: count }, (_, fold) =>
    clusters.flatMap(({ places }, turn) => (turn % count === fold ? places : [])),
  );
}
