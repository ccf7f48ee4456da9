import type { Scans } from '../../runtime/choice.ts';
import { ALTERNATIVES, distributionOf } from '../../runtime/distribution.ts';
import { MAX_SELECTED } from '../../runtime/sampler.ts';
import type { Heap } from './heap.ts';
import type { Kernels } from './kernels.ts';

/** After a row, the scans need room for this many values of -Infinity. */
export const SCAN_MARGIN = 16;

/** For logits that lie in the heap. */
export function simdScans(kernels: Kernels, heap: Heap): Scans {
  const results = heap.allocate(4 * MAX_SELECTED);

  function likeliest({ byteOffset, length }: Float32Array, count: number): number[] {
    heap.floats(byteOffset + 4 * length, SCAN_MARGIN).fill(-Infinity);
    return Array.from(heap.words(results, kernels.likeliest(byteOffset, length, count, results)));
  }

  return {
    likeliest,
    summarise(logits) {
      const top = likeliest(logits, ALTERNATIVES);
      kernels.moments(logits.byteOffset, logits.length, logits[top[0]], results);
      const sums = new Float64Array(heap.memory.buffer, results, 2);
      return distributionOf(logits, top, { mass: sums[0], weightedGaps: sums[1] });
    },
  };
}
