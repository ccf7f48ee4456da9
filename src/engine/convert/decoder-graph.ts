import type { Architecture } from './architecture.ts';
import type { Attention, CacheLayout } from './attention.ts';
import { Graph } from './graph.ts';
import { QUANT_BLOCK } from './matrices.ts';
import { ropeTable } from './rope.ts';
import type { WeightPlan } from './weights.ts';

export type ConvertedPrecision = 'f32' | 'q8';

const EMBEDDINGS = 'model.embed_tokens';
// Lets the native kernels quantise activations too, block by block, which is where 8-bit gets its speed.
const INT8_ACCURACY_LEVEL = 4;

/** The forward pass of a Llama, Qwen2 or Qwen3 decoder. */
export class DecoderGraph {
  private readonly graph = new Graph();
  private readonly shape: Architecture;
  private readonly weights: WeightPlan;
  private readonly precision: ConvertedPrecision;

  constructor(shape: Architecture, weights: WeightPlan, precision: ConvertedPrecision) {
    this.shape = shape;
    this.weights = weights;
    this.precision = precision;
  }

  build(layout: CacheLayout): Uint8Array {
    const { graph, shape } = this;
    let hidden = this.embed(graph.input('input_ids', 'int64', ['batch_size', 'new']));
    const attention = layout(graph, shape, this.ropeTables());
    for (let layer = 0; layer < shape.layers; layer++) {
      hidden = graph.op('Add', [hidden, this.selfAttention(hidden, layer, attention)]);
      hidden = graph.op('Add', [hidden, this.feedForward(hidden, layer)]);
    }
    const last = this.norm(this.lastPositions(hidden), 'model.norm', shape.hidden);
    const head = shape.tiedEmbeddings ? EMBEDDINGS : 'lm_head';
    const logits = this.linear(last, head, shape.vocabulary, shape.hidden, false);
    graph.op('Identity', [logits], {}, [
      graph.output('logits', ['batch_size', 'kept', shape.vocabulary]),
    ]);
    attention.finish?.();
    return graph.encode();
  }

  private embed(ids: string): string {
    const { graph, shape, weights } = this;
    const name = `${EMBEDDINGS}.weight`;
    if (!shape.tiedEmbeddings || this.precision !== 'f32') {
      const table = graph.weight(weights.plain(name, [shape.vocabulary, shape.hidden]));
      return graph.op('Gather', [table, ids]);
    }
    // Reads columns of the output matrix, so that the largest tensor is stored once.
    const table = graph.weight(weights.transposed(name, shape.vocabulary, shape.hidden));
    const columns = graph.op('Gather', [table, ids], { axis: 1 });
    return graph.op('Transpose', [columns], { perm: [1, 2, 0] });
  }

  private ropeTables(): string[] {
    const { graph, shape, weights } = this;
    const dims = [shape.contextLength, shape.headSize / 2];
    return (['cos', 'sin'] as const).map((wave) =>
      graph.weight(weights.computed(`rope.${wave}`, dims, () => ropeTable(shape, Math[wave]))),
    );
  }

  private selfAttention(hidden: string, layer: number, attention: Attention): string {
    const { heads, kvHeads, headSize, hidden: width, biases } = this.shape;
    const name = `model.layers.${layer}.self_attn`;
    const input = this.norm(hidden, `model.layers.${layer}.input_layernorm`, width);
    const project = (part: string, count: number): string =>
      this.linear(input, `${name}.${part}_proj`, count * headSize, width, biases.qkv);
    const query = this.headNorm(project('q', heads), `${name}.q_norm`, heads);
    const key = this.headNorm(project('k', kvHeads), `${name}.k_norm`, kvHeads);
    const attended = attention.attend(layer, query, key, project('v', kvHeads));
    return this.linear(attended, `${name}.o_proj`, width, heads * headSize, biases.output);
  }

  private feedForward(hidden: string, layer: number): string {
    const { graph } = this;
    const { hidden: width, intermediate, biases } = this.shape;
    const name = `model.layers.${layer}`;
    const input = this.norm(hidden, `${name}.post_attention_layernorm`, width);
    const gate = this.linear(input, `${name}.mlp.gate_proj`, intermediate, width, biases.mlp);
    const up = this.linear(input, `${name}.mlp.up_proj`, intermediate, width, biases.mlp);
    const gated = graph.op('Mul', [graph.op('Mul', [gate, graph.op('Sigmoid', [gate])]), up]);
    return this.linear(gated, `${name}.mlp.down_proj`, width, intermediate, biases.mlp);
  }

  /** The output matrix is the costliest one, and a prefill needs it for one position only. */
  private lastPositions(hidden: string): string {
    const { graph } = this;
    const count = graph.input('num_logits_to_keep', 'int64', []);
    const asList = graph.op('Unsqueeze', [count, graph.integers([0])]);
    const start = graph.op('Sub', [graph.integers([0]), asList]);
    return graph.op('Slice', [hidden, start, graph.integers([2 ** 30]), graph.integers([1])]);
  }

  private linear(input: string, name: string, rows: number, width: number, bias: boolean): string {
    const { graph, weights } = this;
    const matrix = `${name}.weight`;
    const product =
      this.precision === 'f32'
        ? graph.op('MatMul', [input, graph.weight(weights.transposed(matrix, rows, width))])
        : graph.op(
            'MatMulNBits',
            [input, ...weights.quantised(matrix, rows, width).map((part) => graph.weight(part))],
            {
              K: width,
              N: rows,
              bits: 8,
              block_size: QUANT_BLOCK,
              accuracy_level: INT8_ACCURACY_LEVEL,
            },
          );
    if (!bias) return product;
    return graph.op('Add', [product, graph.weight(weights.plain(`${name}.bias`, [rows]))]);
  }

  private norm(input: string, name: string, width: number): string {
    const scale = this.graph.weight(this.weights.plain(`${name}.weight`, [width]));
    return this.graph.op('SimplifiedLayerNormalization', [input, scale], {
      axis: -1,
      epsilon: { float: this.shape.normEpsilon },
      stash_type: 1,
    });
  }

  private headNorm(input: string, name: string, heads: number): string {
    const { graph, shape } = this;
    if (!shape.headNorms) return input;
    const byHead = graph.op('Reshape', [input, graph.integers([0, -1, shape.headSize])]);
    const normed = this.norm(byHead, name, shape.headSize);
    return graph.op('Reshape', [normed, graph.integers([0, -1, heads * shape.headSize])]);
  }
}
