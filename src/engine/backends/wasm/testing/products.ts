// Checks of the matrix kernels that run in Node and in a page, which gets another build.
import type { Graph } from '../../../architectures/ops.ts';
import { GREEDY } from '../../../model.ts';
import { createRandom } from '../../../random.ts';
import { range } from '../../../runtime/decoder.ts';
import { seededTensor } from '../../../testing/seeded-graph.ts';
import { computedTensor } from '../../../weights/tensor.ts';
import { ReferenceBackend } from '../../reference.ts';
import { createWasmBackend } from '../backend.ts';

export const DRAW = { sampling: GREEDY, point: 0 };

export function planFor(graph, isExact) {
  const sizes = { passTokens: 64, contextLength: 128, cacheBytes: 2 ** 24 };
  return { graph, vocabulary: graph.logits.width, isExact, ...sizes };
}

/** Each row's hidden states at its taps, draw by draw, as one list. */
export async function statesOf(backend, rows) {
  backend.reserve(8);
  const choices = await backend.run(rows);
  return choices.flat().map(({ hiddenStates }) => hiddenStates.flatMap((state) => [...state]));
}

/** The length of the difference, as a share of the length of what is expected. */
export function relativeError(found, expected): number {
  const [all, exact] = [found.flat(), expected.flat()];
  const squares = (values) => values.reduce((sum, value) => sum + value * value, 0);
  return Math.sqrt(squares(exact.map((value, at) => value - all[at])) / squares(exact));
}

/** Activations that 8 bits hold exactly, so that the integer kernels have no excuse. */
function productGraph(format): Graph {
  const [tokens, inputs, outputs] = [9, 768, 41];
  const random = createRandom(1);
  const values = Float32Array.from({ length: tokens * inputs }, (_, at) =>
    at % 32 === 5
      ? 127 / 64
      : at < 2 * inputs
        ? (at < inputs ? 127 : -127) / 64
        : random.int(-127, 127) / 64,
  );
  const table = computedTensor([tokens, inputs], async () => values);
  const [all, drawn] = ['tokens', 'draws'].map((rows) => ({ width: inputs, rows }));
  const logits = { width: outputs, rows: 'draws' };
  // So small that some of its float16 scales are subnormal.
  const weight = seededTensor(format, [outputs, inputs], { spread: 0.004 });
  const bias = seededTensor('F32', [outputs]);
  const ops = [
    { kind: 'embed', table, scale: 1, isInput: true, output: all },
    { kind: 'select', inputs: [all], output: drawn },
    { kind: 'matmul', inputs: [drawn], weight, bias, output: logits },
    { kind: 'tap', inputs: [logits], layer: 0 },
  ];
  return { ops, logits, layers: 1, hidden: inputs, heads: 1, kvHeads: 1, headSize: 8 };
}

/** Throws unless a product equals the reference's, with the same bits alone as in a tile. */
export async function checkProducts(module, format): Promise<void> {
  const rowOf = (ids) => ({ ids, start: 0, pages: [0], draws: ids.map(() => DRAW), taps: [0] });
  for (const isExact of [false, true]) {
    const plan = planFor(productGraph(format), isExact);
    const backend = await createWasmBackend({ module, threads: { count: 1 } }, plan);
    const together = await statesOf(backend, [rowOf(range(0, 9))]);
    const expected = await statesOf(new ReferenceBackend(plan), [rowOf(range(0, 9))]);
    const error = relativeError(together, expected);
    if (!(error < 1e-6)) throw new Error(`The product is off by ${error} of its length.`);
    for (const ids of [[0], [2, 1], [3, 4, 5]]) {
      const alone = await statesOf(backend, [rowOf(ids)]);
      if (String(alone) !== String(ids.map((id) => together[id]))) {
        throw new Error(`The tokens ${ids} get other bits alone than in a tile.`);
      }
    }
  }
}
