import { setFloat16 } from '@petamoriken/float16';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom, deriveSeed } from '../random.ts';
import { TINY_VOCABULARY, tinyTokenizerFiles } from './tiny-tokenizer.ts';

export type Family = keyof typeof SHAPES;
export type Files = Record<string, Uint8Array>;

export interface TinyOptions {
  family?: Family;
  dtype?: 'F32' | 'F16' | 'BF16';
  shards?: number;
  /** Goes before each tensor's name. */
  prefix?: string;
  /** Laid over config.json. */
  config?: Record<string, unknown>;
  /** Changes a tensor's values in place. */
  tamper?: (name: string, values: Float32Array) => void;
}

const SHAPES = {
  llama: { architectures: ['LlamaForCausalLM'], tie_word_embeddings: true },
  qwen2: { architectures: ['Qwen2ForCausalLM'], tie_word_embeddings: false },
  qwen3: { architectures: ['Qwen3ForCausalLM'], tie_word_embeddings: true, head_dim: 32 },
  mistral: { architectures: ['MistralForCausalLM'], tie_word_embeddings: false },
  smollm3: { architectures: ['SmolLM3ForCausalLM'], tie_word_embeddings: true },
  gemma3_text: { architectures: ['Gemma3ForCausalLM'], tie_word_embeddings: true },
  phi3: { architectures: ['Phi3ForCausalLM'], tie_word_embeddings: true },
  granite: { architectures: ['GraniteForCausalLM'], tie_word_embeddings: true },
};

/**
 * A real two-layer checkpoint with seeded weights, one token for each byte. Every weight is exact
 * in all three dtypes, so they give the same model.
 */
export function tinyModel(options: TinyOptions = {}): Files {
  const { family = 'llama', dtype = 'BF16', shards = 1 } = options;
  const config = {
    model_type: family,
    hidden_act: 'silu',
    hidden_size: 64,
    intermediate_size: 112,
    num_hidden_layers: 2,
    num_attention_heads: 4,
    num_key_value_heads: 2,
    vocab_size: TINY_VOCABULARY,
    max_position_embeddings: 2048,
    rms_norm_eps: 1e-5,
    rope_theta: 5000,
    eos_token_id: TINY_VOCABULARY - 1,
    ...SHAPES[family],
    ...options.config,
  };
  const tensors = Object.entries(shapesOf(family, config)).map(([name, shape]) => {
    const random = createRandom(deriveSeed(1, family, name));
    const size = shape.reduce((product, side) => product * side);
    const values = Float32Array.from({ length: size }, () =>
      name.endsWith('norm.weight')
        ? random.int(48, 80) / 64 - +(family === 'gemma3_text')
        : random.int(-100, 100) / 256,
    );
    options.tamper?.(name, values);
    return { name: (options.prefix ?? '') + name, shape, values };
  });

  const files: Files = { 'config.json': json(config) };
  for (const [name, value] of Object.entries(tinyTokenizerFiles())) files[name] = json(value);
  const shardOf = (index) =>
    shards === 1 ? 'model.safetensors' : `model-${(index % shards) + 1}-of-${shards}.safetensors`;
  for (let shard = 0; shard < shards; shard++) {
    const own = tensors.filter((_, index) => index % shards === shard);
    files[shardOf(shard)] = safetensors(own, dtype);
  }
  if (shards > 1) {
    const weight_map = Object.fromEntries(tensors.map(({ name }, at) => [name, shardOf(at)]));
    files['model.safetensors.index.json'] = json({ weight_map });
  }
  return files;
}

export function writeFiles(folder: string, files: Files): string {
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(join(folder, name, '..'), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  return folder;
}

function shapesOf(family: Family, config): Record<string, number[]> {
  const { hidden_size: width, intermediate_size: inner } = config;
  const head = config.head_dim ?? width / config.num_attention_heads;
  const [queries, keys] = [config.num_attention_heads * head, config.num_key_value_heads * head];
  const shapes = {
    'model.embed_tokens.weight': [config.vocab_size, width],
    'model.norm.weight': [width],
    ...(!config.tie_word_embeddings && { 'lm_head.weight': [config.vocab_size, width] }),
  };
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const add = (name, shape, bias = false) => {
      shapes[`model.layers.${layer}.${name}.weight`] = shape;
      if (bias) shapes[`model.layers.${layer}.${name}.bias`] = [shape[0]];
    };
    const qkvBias = family === 'qwen2' || config.attention_bias;
    add('input_layernorm', [width]);
    add('post_attention_layernorm', [width]);
    if (family === 'phi3') {
      add('self_attn.qkv_proj', [queries + 2 * keys, width]);
      add('mlp.gate_up_proj', [2 * inner, width]);
    } else {
      add('self_attn.q_proj', [queries, width], qkvBias);
      add('self_attn.k_proj', [keys, width], qkvBias);
      add('self_attn.v_proj', [keys, width], qkvBias);
      add('mlp.gate_proj', [inner, width], config.mlp_bias);
      add('mlp.up_proj', [inner, width], config.mlp_bias);
    }
    add('self_attn.o_proj', [width, queries], config.attention_bias);
    add('mlp.down_proj', [width, inner], config.mlp_bias);
    const isGemma = family === 'gemma3_text';
    if (isGemma || family === 'qwen3')
      for (const part of 'qk') add(`self_attn.${part}_norm`, [head]);
    if (isGemma) for (const end of ['pre', 'post']) add(`${end}_feedforward_layernorm`, [width]);
  }
  return shapes;
}

function safetensors(tensors, dtype): Uint8Array {
  const header = { __metadata__: { format: 'pt' } };
  let offset = 0;
  const data = tensors.map(({ name, shape, values }) => {
    const bytes = encode(values, dtype);
    header[name] = { dtype, shape, data_offsets: [offset, (offset += bytes.length)] };
    return bytes;
  });
  const text = json(header);
  const length = new Uint8Array(BigUint64Array.of(BigInt(text.length)).buffer);
  return Buffer.concat([length, text, ...data]);
}

function encode(values: Float32Array, dtype): Uint8Array {
  if (dtype === 'F32') return new Uint8Array(values.buffer);
  const words = new Uint32Array(values.buffer);
  const view = new DataView(new ArrayBuffer(values.length * 2));
  values.forEach((value, at) => {
    if (dtype === 'F16') setFloat16(view, at * 2, value, true);
    else view.setUint16(at * 2, words[at] >>> 16, true);
  });
  return new Uint8Array(view.buffer);
}

function json(value): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(value));
}
