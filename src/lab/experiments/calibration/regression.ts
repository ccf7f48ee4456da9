import { mean } from 'simple-statistics';
import { createRandom } from '../../../engine/random.ts';
import type { Features, Weights } from '../../../reflection/gate/score.ts';

interface Example {
  features: Features;
  wrong: boolean;
}

/**
 * For features of order 1, a penalty of 10 weighs as much as about 50 drafts, so 40 drafts can
 * adjust good weights but not ruin them. A fit from zero is penalised less.
 */
const RIDGE_TO_PRIOR = 10;
const RIDGE_TO_ZERO = 1;
/** A model's error rate changes with the task, so the bias is barely penalised. */
const RIDGE_ON_BIAS = 0.01;

const MAX_STEPS = 100;
const TOLERANCE = 1e-8;

/** Ridge logistic regression for the log-odds of being wrong, with the ridge centred on `prior`. */
export function fitWeights(examples: readonly Example[], prior: Weights): Weights {
  if (examples.length === 0) return prior;
  const names = [...new Set(examples.flatMap(({ features }) => Object.keys(features)))];
  const rows = examples.map(({ features }) => names.map((name) => features[name] ?? 0));
  const centre = names.map((name) => prior[name] ?? 0);
  const ridge = names.some((name) => name !== 'bias' && prior[name])
    ? RIDGE_TO_PRIOR
    : RIDGE_TO_ZERO;
  const ridges = names.map((name) => (name === 'bias' ? RIDGE_ON_BIAS : ridge));

  function loss(weights: number[]): number {
    const penalty = weights.reduce((sum, w, at) => sum + ridges[at] * (w - centre[at]) ** 2, 0);
    return rows.reduce((sum, row, at) => {
      const logit = examples[at].wrong ? -dot(row, weights) : dot(row, weights);
      return sum + Math.max(0, logit) + Math.log1p(Math.exp(-Math.abs(logit)));
    }, penalty / 2);
  }

  function newtonStep(weights: number[]): number[] {
    const gradient = weights.map((weight, at) => ridges[at] * (weight - centre[at]));
    const hessian = ridges.map((value, i) => ridges.map((_, j) => (i === j ? value : 0)));
    for (const [at, row] of rows.entries()) {
      const probability = 1 / (1 + Math.exp(-dot(row, weights)));
      for (let i = 0; i < row.length; i++) {
        gradient[i] += (probability - Number(examples[at].wrong)) * row[i];
        const factor = probability * (1 - probability) * row[i];
        for (let j = 0; j < row.length; j++) hessian[i][j] += factor * row[j];
      }
    }
    return solve(hessian, gradient);
  }

  let weights = centre;
  for (let count = 0; count < MAX_STEPS; count++) {
    let step = newtonStep(weights);
    const moved = (): number[] => weights.map((weight, at) => weight - step[at]);
    const isTiny = (): boolean => step.every((size) => Math.abs(size) < TOLERANCE);
    // A full Newton step overshoots when the prior is far off, so it is halved until the loss falls.
    const before = loss(weights);
    while (!isTiny() && loss(moved()) >= before) step = step.map((size) => size / 2);
    if (isTiny()) break;
    weights = moved();
  }
  return Object.fromEntries(names.map((name, at) => [name, weights[at]]));
}

/** Solves Ax = b by Gaussian elimination. A is positive definite, so it needs no pivoting. */
function solve(a: number[][], b: number[]): number[] {
  const size = b.length;
  const rows = a.map((row, i) => [...row, b[i]]); // [size, size + 1]
  for (const [i, pivot] of rows.entries()) {
    for (const row of rows) {
      if (row === pivot) continue;
      const factor = row[i] / pivot[i];
      for (let j = i; j <= size; j++) row[j] -= factor * pivot[j];
    }
  }
  return rows.map((row, i) => row[size] / row[i]);
}

function dot(a: number[], b: number[]): number {
  return a.reduce((sum, value, at) => sum + value * b[at], 0);
}

const MAX_FOLDS = 10;

/** Groups draft indices by pattern. If there is only one pattern, each draft is its own cluster. */
export function clustersOf(drafts: readonly { pattern?: string }[]): number[][] {
  const clusters = new Map<string | number, number[]>();
  for (const [at, { pattern = at }] of drafts.entries()) {
    if (!clusters.has(pattern)) clusters.set(pattern, []);
    clusters.get(pattern)!.push(at);
  }
  return clusters.size > 1 ? [...clusters.values()] : drafts.map((_, at) => [at]);
}

/**
 * The draft indices of each cross-validation fold. Patterns stay whole, and folds are stratified:
 * one with extra wrong drafts would be scored by weights that expect too few.
 */
export function foldsOf(
  drafts: readonly { pattern?: string; wrong: boolean | null }[],
  seed: number,
): number[][] {
  const clusters = createRandom(seed)
    .shuffled(clustersOf(drafts))
    .map((indices) => ({ indices, wrong: mean(indices.map((at) => Number(drafts[at].wrong))) }))
    .sort((a, b) => a.wrong - b.wrong);
  const count = Math.min(MAX_FOLDS, clusters.length);
  return Array.from({ length: count }, (_, fold) =>
    clusters.flatMap(({ indices }, turn) => (turn % count === fold ? indices : [])),
  );
}
