import { mean } from 'simple-statistics';
import { createRandom } from '../../../engine/random.ts';
import type { Draft } from './drafts.ts';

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
