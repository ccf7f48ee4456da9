import type { Scans } from '../../runtime/choice.ts';
import { ALTERNATIVES, distributionOf } from '../../runtime/distribution.ts';
import { MAX_SELECTED } from '../../runtime/sampler.ts';
import { padded, type Arena } from './arena.ts';

/** For rows of logits that lie in the arena, padded as its rows are. */
export function simdScans(arena: Arena): Scans {
  const { kernels } = arena;
  const results = arena.allocate(4 * MAX_SELECTED);

  function likeliest({ byteOffset, length }: Float32Array, count: number): number[] {
    arena.floats(byteOffset + 4 * length, padded(length) - length).fill(-Infinity);
    return Array.from(arena.words(results, kernels.likeliest(byteOffset, length, count, results)));
  }

  return {
    likeliest,
    summarise(logits) {
      const top = likeliest(logits, ALTERNATIVES);
      kernels.moments(logits.byteOffset, logits.length, logits[top[0]], results);
      const sums = new Float64Array(arena.memory.buffer, results, 2);
      return distributionOf(logits, top, { mass: sums[0], weightedGaps: sums[1] });
    },
  };
}
