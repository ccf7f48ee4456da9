import * as v from 'valibot';
import { Fault } from '../fault.ts';

export type RopeScaling =
  | { type: 'default' }
  | { type: 'linear'; factor: number }
  | { type: 'llama3'; factor: number; low: number; high: number; originalContext: number };

/** The shape of a decoder that we can build a graph for. */
export interface Architecture {
  layers: number;
  hidden: number;
  intermediate: number;
  heads: number;
  kvHeads: number;
  headSize: number;
  vocabulary: number;
  contextLength: number;
  normEpsilon: number;
  ropeTheta: number;
  ropeScaling: RopeScaling;
  tiedEmbeddings: boolean;
  /** Qwen3 normalises each head's query and key. */
  headNorms: boolean;
  biases: { qkv: boolean; output: boolean; mlp: boolean };
}

export const MAX_CONTEXT = 8192;

const FAMILIES: Record<string, string> = {
  llama: 'LlamaForCausalLM',
  qwen2: 'Qwen2ForCausalLM',
  qwen3: 'Qwen3ForCausalLM',
};

const size = (most: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(most));
const positive = v.pipe(v.number(), v.gtValue(0));
const Rope = v.nullish(v.record(v.string(), v.unknown()));

const Config = v.looseObject({
  num_hidden_layers: size(512),
  hidden_size: size(2 ** 16),
  intermediate_size: size(2 ** 18),
  num_attention_heads: size(1024),
  num_key_value_heads: v.nullish(size(1024)),
  head_dim: v.nullish(size(1024)),
  vocab_size: size(2 ** 21),
  max_position_embeddings: v.nullish(size(2 ** 31), 2048),
  rms_norm_eps: v.nullish(positive, 1e-6),
  rope_theta: v.nullish(positive, 10_000),
  rope_scaling: Rope,
  rope_parameters: Rope,
  tie_word_embeddings: v.nullish(v.boolean(), false),
  attention_bias: v.nullish(v.boolean(), false),
  mlp_bias: v.nullish(v.boolean(), false),
});

/** Options that change the computation, each with a test for the values that we implement. */
const IMPLEMENTED: Record<string, (value: unknown) => boolean> = {
  hidden_act: (value) => value === 'silu' || value === 'swish',
  use_sliding_window: (value) => value === false,
  layer_types: (value) => Array.isArray(value) && value.every((type) => type === 'full_attention'),
  rope_interleaved: (value) => value === false,
  partial_rotary_factor: (value) => value === 1,
  use_mrope: (value) => value === false,
  is_causal: (value) => value === true,
  dual_chunk_attention_config: () => false,
  quantization_config: () => false,
  attn_logit_softcapping: () => false,
  final_logit_softcapping: () => false,
};

/** Reads a config.json, and refuses by name whatever the graph would get wrong. */
export function readArchitecture(raw: Record<string, unknown>): Architecture {
  const family = String(raw.model_type);
  if (!Object.hasOwn(FAMILIES, family)) throw refuse('model_type', raw.model_type);
  if (Array.isArray(raw.architectures) && !raw.architectures.includes(FAMILIES[family])) {
    throw refuse('architectures', raw.architectures);
  }
  for (const [option, isImplemented] of Object.entries(IMPLEMENTED)) {
    const value = raw[option] ?? null;
    if (value !== null && !isImplemented(value)) throw refuse(option, value);
  }
  const parsed = v.safeParse(Config, raw);
  if (!parsed.success) throw refuse(v.getDotPath(parsed.issues[0])!, parsed.issues[0].input);

  const config = parsed.output;
  const heads = config.num_attention_heads;
  const kvHeads = config.num_key_value_heads ?? heads;
  const headSize = config.head_dim ?? (family === 'qwen3' ? 128 : config.hidden_size / heads);
  if (heads % kvHeads !== 0) throw refuse('num_key_value_heads', kvHeads);
  // ONNX Runtime's attention asks for this.
  if (headSize % 8 !== 0) throw refuse('head_dim', headSize);
  const rope = { ...config.rope_parameters, ...config.rope_scaling };
  return {
    layers: config.num_hidden_layers,
    hidden: config.hidden_size,
    intermediate: config.intermediate_size,
    heads,
    kvHeads,
    headSize,
    vocabulary: config.vocab_size,
    contextLength: Math.min(config.max_position_embeddings, MAX_CONTEXT),
    normEpsilon: config.rms_norm_eps,
    ropeTheta: ropeNumber({ rope_theta: config.rope_theta, ...rope }, 'rope_theta'),
    ropeScaling: readRopeScaling(rope),
    tiedEmbeddings: config.tie_word_embeddings,
    headNorms: family === 'qwen3',
    biases: {
      qkv: family === 'qwen2' || config.attention_bias,
      output: family !== 'qwen2' && config.attention_bias,
      mlp: family === 'llama' && config.mlp_bias,
    },
  };
}

/** Counts the matrices, which is all but a few thousandths of the whole. */
export function countParameters(shape: Architecture): number {
  const attention = 2 * (shape.heads + shape.kvHeads) * shape.headSize;
  const embeddings = shape.vocabulary * (shape.tiedEmbeddings ? 1 : 2);
  return shape.hidden * (shape.layers * (attention + 3 * shape.intermediate) + embeddings);
}

function readRopeScaling(rope: Record<string, unknown>): RopeScaling {
  const partial = rope.partial_rotary_factor ?? 1;
  if (partial !== 1) throw refuse('partial_rotary_factor', partial);
  const type = rope.rope_type ?? rope.type ?? 'default';
  if (type === 'default') return { type };
  if (type === 'linear') return { type, factor: ropeNumber(rope, 'factor') };
  if (type !== 'llama3') throw refuse('rope_scaling', type);
  return {
    type,
    factor: ropeNumber(rope, 'factor'),
    low: ropeNumber(rope, 'low_freq_factor'),
    high: ropeNumber(rope, 'high_freq_factor'),
    originalContext: ropeNumber(rope, 'original_max_position_embeddings'),
  };
}

function ropeNumber(rope: Record<string, unknown>, name: string): number {
  const value = rope[name];
  if (!v.is(positive, value)) throw refuse(`rope_scaling.${name}`, value);
  return value;
}

function refuse(option: string, value: unknown): Fault {
  const shown = value === undefined ? 'missing' : JSON.stringify(value).slice(0, 80);
  return new Fault(
    'unsupported-model',
    `This model cannot be converted: ${option} is ${shown} in its config.json. ` +
      'Choose a plain Llama, Qwen2 or Qwen3 checkpoint, or a repository with a ready ONNX export.',
  );
}
