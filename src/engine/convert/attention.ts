import type { Architecture } from './architecture.ts';
import { DATA_TYPES, type Graph } from './graph.ts';

/** How a graph takes its KV cache in and hands it back; all else about the two graphs is alike. */
export type CacheLayout = (graph: Graph, shape: Architecture, rope: string[]) => Attention;

export interface Attention {
  attend(layer: number, query: string, key: string, value: string): string;
  finish?(): void;
}

/** The Transformers.js convention: each pass returns the whole cache, which can stay on the GPU. */
export const wholeCache: CacheLayout = (graph, shape, rope) => {
  const mask = graph.input('attention_mask', 'int64', ['batch_size', 'total']);
  const toInt32 = (value: string): string => graph.op('Cast', [value], { to: DATA_TYPES.int32 });
  const one = graph.integers([1]);
  const lengths = graph.op('ReduceSum', [mask, one], { keepdims: 0 });
  const lastPositions = toInt32(graph.op('Sub', [lengths, one]));
  const total = toInt32(graph.op('Gather', [graph.op('Shape', [mask]), graph.integers(1)]));
  return {
    attend(layer, query, key, value) {
      const dims = ['batch_size', shape.kvHeads, 'total', shape.headSize];
      const present = KINDS.map((kind) => graph.output(`present.${layer}.${kind}`, dims));
      return graph.op(
        'GroupQueryAttention',
        [query, key, value, ...pastInputs(graph, shape, layer), lastPositions, total, ...rope],
        { ...headCounts(shape), do_rotary: 1 },
        [`attended.${layer}`, ...present],
      );
    },
  };
};

/**
 * For the CPU. The caller owns the cache, whose rows may differ in length, and each pass returns
 * only its new entries: both JavaScript bindings copy every output, which would cost more than
 * the pass itself.
 */
export const newEntriesOnly: CacheLayout = (graph, shape, rope) => {
  const positions = graph.input('position_ids', 'int64', ['batch_size', 'new']);
  const lastPositions = graph.input('last_positions', 'int32', ['batch_size']);
  const total = graph.input('longest_row', 'int32', [1]);
  const rotate = (value: string): string =>
    graph.op('RotaryEmbedding', [value, positions, ...rope]);
  const entries: string[] = [];
  return {
    attend(layer, query, key, value) {
      const entry = [rotate(key), value];
      entries.push(...entry);
      return graph.op(
        'GroupQueryAttention',
        [rotate(query), ...entry, ...pastInputs(graph, shape, layer), lastPositions, total],
        headCounts(shape),
        [`attended.${layer}`, ...KINDS.map((kind) => `unused.${layer}.${kind}`)],
      );
    },
    finish() {
      const width = entries.length * shape.kvHeads * shape.headSize;
      const output = graph.output('new_entries', ['batch_size', 'new', width]);
      graph.op('Concat', entries, { axis: 2 }, [output]);
    },
  };
};

const KINDS = ['key', 'value'];

function pastInputs(graph: Graph, shape: Architecture, layer: number): string[] {
  const dims = ['batch_size', shape.kvHeads, 'past', shape.headSize];
  return KINDS.map((kind) => graph.input(`past_key_values.${layer}.${kind}`, 'float32', dims));
}

function headCounts(shape: Architecture): Record<string, number> {
  return { num_heads: shape.heads, kv_num_heads: shape.kvHeads };
}
