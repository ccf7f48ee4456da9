import type { Weights } from '../backend.ts';
import type { Heap } from './heap.ts';
import { packGated, packJoined, padded, type Packed, type Part } from './pack.ts';

/** Norms are addresses, and those of heads are zero where the model has none. */
export interface Layer {
  attentionNorm: number;
  queryKeyValue: Packed;
  queryNorm: number;
  keyNorm: number;
  output: Packed;
  feedNorm: number;
  gateUp: Packed;
  down: Packed;
}

export interface PackedModel {
  layers: Layer[];
  norm: number;
  head: Packed;
  /** Outside the heap, whose 4 GB are scarcer. Null where the head is the same table. */
  embeddings: Float32Array | null;
  cos: number;
  sin: number;
}

/** Moves a model into the heap, with the projections that share an input fused. */
export async function packModel(heap: Heap, weights: Weights): Promise<PackedModel> {
  const { biases, headNorms } = weights.shape;
  async function hold(name: string): Promise<number> {
    const values = await weights.vector(name);
    return heap.hold(values, padded(values.length));
  }
  function read(names: string[], hasBias: boolean): Promise<Part[]> {
    const parts = names.map(async (name) => ({
      matrix: await weights.matrix(`${name}_proj`),
      bias: hasBias ? await weights.vector(`${name}_proj.bias`) : undefined,
    }));
    return Promise.all(parts);
  }

  const layers: Layer[] = [];
  for (let index = 0; index < weights.shape.layers; index++) {
    const layer = `model.layers.${index}`;
    const attention = `${layer}.self_attn`;
    const [gate, up, down] = await read(
      ['gate', 'up', 'down'].map((part) => `${layer}.mlp.${part}`),
      biases.mlp,
    );
    layers.push({
      attentionNorm: await hold(`${layer}.input_layernorm.weight`),
      queryKeyValue: packJoined(
        heap,
        await read(
          [...'qkv'].map((part) => `${attention}.${part}`),
          biases.qkv,
        ),
      ),
      queryNorm: headNorms ? await hold(`${attention}.q_norm.weight`) : 0,
      keyNorm: headNorms ? await hold(`${attention}.k_norm.weight`) : 0,
      output: packJoined(heap, await read([`${attention}.o`], biases.output)),
      feedNorm: await hold(`${layer}.post_attention_layernorm.weight`),
      gateUp: packGated(heap, gate, up),
      down: packJoined(heap, [down]),
    });
  }
  return {
    layers,
    norm: await hold('model.norm.weight'),
    head: packJoined(heap, [{ matrix: await weights.head() }]),
    embeddings: await weights.embeddings(),
    cos: await hold('rope.cos'),
    sin: await hold('rope.sin'),
  };
}
