import type { Tensors } from '../weights/tensor.ts';
import type { Shape } from './config.ts';
import type { Graph, Rotary, Value } from './ops.ts';
import { Recorder, type Adapter } from './recorder.ts';
import type { RotarySettings } from './rotary.ts';

export const EMBEDDINGS = 'model.embed_tokens';
export const HEAD = 'lm_head';

/** A decoder-only transformer: its sizes, and the ways in which its family departs from Llama. */
export interface Architecture extends Shape {
  /** Returns null for a layer without rotary embeddings. */
  rotaryOf(layer: number): RotarySettings | null;
  windowOf?(layer: number): number | null;
  biases?: { qkv?: boolean; output?: boolean; mlp?: boolean };
  /** Each head's query and key are normalised. */
  headNorms?: boolean;
  /** A branch is normalised at its end as well as its start, and a norm's weights are its gains less 1. */
  gemmaNorms?: boolean;
  /** Queries, keys and values are stored as one matrix, and so are gate and up. */
  fusedProjections?: boolean;
  activation?: 'silu' | 'gelu';
  scales?: { embedding?: number; attention?: number; residual?: number; logits?: number };
}

/** The forward pass, as a list of ops over `tensors`. It refuses tensors that do not fit. */
export function recordGraph(model: Architecture, tensors: Tensors, adapter?: Adapter): Graph {
  const { layers, hidden, intermediate, heads, kvHeads, headSize, vocabulary } = model;
  const { biases = {}, scales = {}, gemmaNorms, activation = 'silu' } = model;
  const ops = new Recorder(tensors, adapter);
  const rotaries = new Map<RotarySettings, Rotary>();

  function norm(input: Value, module: string, size = hidden, scale = 1): Value {
    const options = { size, epsilon: model.normEpsilon };
    return ops.rmsNorm(input, module, options, (weight) => scale * (weight + (gemmaNorms ? 1 : 0)));
  }

  function project(
    input: Value,
    parent: string,
    [fusedName, widths]: [string, Record<string, number>],
    hasBias?: boolean,
  ): Value[] {
    const linear = (name: string, parts: number[]): Value[] =>
      ops.linear(input, `${parent}.${name}_proj`, parts, { hasBias });
    return model.fusedProjections
      ? linear(fusedName, Object.values(widths))
      : Object.entries(widths).flatMap(([name, width]) => linear(name, [width]));
  }

  function attend(input: Value, module: string, layer: number): Value {
    const widths = { q: heads * headSize, k: kvHeads * headSize, v: kvHeads * headSize };
    const [q, k, value] = project(input, module, ['qkv', widths], biases.qkv);
    const settings = model.rotaryOf(layer);
    if (settings && !rotaries.has(settings)) rotaries.set(settings, ops.rotary(settings));
    const [query, key] = Object.entries({ q, k }).map(([name, projected]) => {
      const normed = model.headNorms
        ? norm(projected, `${module}.${name}_norm`, headSize)
        : projected;
      return settings ? ops.rope(normed, rotaries.get(settings)!, headSize) : normed;
    });
    const scale = scales.attention ?? headSize ** -0.5;
    const window = model.windowOf?.(layer) ?? null;
    return ops.attention({ inputs: [query, key, value], layer, scale, window });
  }

  function feedForward(input: Value, module: string): Value {
    const widths = { gate: intermediate, up: intermediate };
    const [gate, up] = project(input, module, ['gate_up', widths], biases.mlp);
    const gated = ops.glu(gate, up, activation);
    return ops.linear(gated, `${module}.down_proj`, [hidden], { hasBias: biases.mlp })[0];
  }

  let stream = ops.embed(EMBEDDINGS, [vocabulary, hidden], scales.embedding ?? 1);
  for (let layer = 0; layer < layers; layer++) {
    const at = (module: string): string => `model.layers.${layer}.${module}`;
    const join = (branch: Value, lastNorm: string): Value =>
      ops.add(stream, gemmaNorms ? norm(branch, at(lastNorm)) : branch, scales.residual ?? 1);

    let attended = attend(norm(stream, at('input_layernorm')), at('self_attn'), layer);
    // Once the last layer's keys and values are cached, only the positions that are drawn at matter.
    if (layer === layers - 1) [stream, attended] = [ops.select(stream), ops.select(attended)];
    const hasBias = biases.output;
    const [mixed] = ops.linear(attended, at('self_attn.o_proj'), [hidden], { hasBias });
    stream = join(mixed, 'post_attention_layernorm');

    const firstNorm = gemmaNorms ? 'pre_feedforward_layernorm' : 'post_attention_layernorm';
    const fed = feedForward(norm(stream, at(firstNorm)), at('mlp'));
    stream = join(fed, 'post_feedforward_layernorm');
    ops.tap(stream, layer);
  }
  const last = norm(stream, 'model.norm', hidden, scales.logits);
  const tiedTo = model.tiedEmbeddings ? EMBEDDINGS : HEAD;
  const [logits] = ops.linear(last, HEAD, [vocabulary], { tiedTo });
  return { ops: ops.finish(), logits, layers, hidden, heads, kvHeads, headSize };
}
