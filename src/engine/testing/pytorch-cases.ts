import type { TinyOptions } from './tiny-model.ts';

const small = (family, config = {}): TinyOptions => ({
  family,
  config: {
    hidden_size: 32,
    intermediate_size: 64,
    num_attention_heads: 2,
    num_key_value_heads: 1,
    pad_token_id: null,
    bos_token_id: null,
    ...config,
  },
});
const factors = (first) => Array.from({ length: 12 }, (_, pair) => first + pair / 4);

/** One for each family, with all that sets it apart. Each also has a GGUF file in ../fixtures. */
export const FAMILY_CASES: Record<string, TinyOptions> = {
  llama: small('llama', {
    num_attention_heads: 4,
    num_key_value_heads: 2,
    attention_bias: true,
    rope_scaling: {
      rope_type: 'llama3',
      factor: 8,
      low_freq_factor: 1,
      high_freq_factor: 4,
      original_max_position_embeddings: 64,
    },
  }),
  mistral: small('mistral', { sliding_window: null, head_dim: 24 }),
  qwen2: small('qwen2'),
  qwen3: small('qwen3'),
  smollm3: small('smollm3', { num_hidden_layers: 4, no_rope_layers: [1, 1, 1, 0] }),
  gemma3: small('gemma3_text', {
    num_hidden_layers: 6,
    intermediate_size: 32,
    hidden_act: undefined,
    hidden_activation: 'gelu_pytorch_tanh',
    head_dim: 8,
    query_pre_attn_scalar: 8,
    sliding_window: 20,
    rope_local_base_freq: 10_000,
    rope_scaling: { rope_type: 'linear', factor: 8 },
  }),
  phi3: small('phi3', {
    hidden_size: 64,
    intermediate_size: 32,
    partial_rotary_factor: 0.75,
    sliding_window: 37,
    original_max_position_embeddings: 512,
    rope_scaling: { type: 'longrope', short_factor: factors(1), long_factor: factors(4) },
  }),
  granite: small('granite', {
    embedding_multiplier: 6,
    attention_multiplier: 0.125,
    residual_multiplier: 0.375,
    logits_scaling: 0.5,
  }),
};

/** The tiny checkpoints whose float32 PyTorch outputs are in fixtures/pytorch.json. */
export const PYTORCH_CASES: Record<string, TinyOptions> = {
  ...Object.fromEntries(
    Object.entries(FAMILY_CASES).map(([name, each]) => [`family-${name}`, each]),
  ),
  'mistral-window': small('mistral', { sliding_window: 21 }),
  'gemma3-own-layers': small('gemma3_text', {
    ...FAMILY_CASES.gemma3.config,
    num_hidden_layers: 2,
    query_pre_attn_scalar: 20,
    rope_scaling: undefined,
    layer_types: ['full_attention', 'sliding_attention'],
    rope_parameters: {
      full_attention: { rope_type: 'linear', factor: 2, rope_theta: 700 },
      sliding_attention: { rope_type: 'default', rope_theta: 90 },
    },
  }),
  llama: { family: 'llama' },
  qwen2: { family: 'qwen2' },
  qwen3: { family: 'qwen3' },
  'llama-small-heads': { config: { num_attention_heads: 8, num_key_value_heads: 1 } },
  'llama-with-biases': { config: { attention_bias: true, mlp_bias: true } },
  'qwen3-with-biases': { family: 'qwen3', config: { attention_bias: true } },
  'linear-rope': {
    config: { rope_parameters: { rope_type: 'linear', factor: 4, rope_theta: 900 } },
  },
  'llama3-rope': {
    config: {
      rope_scaling: {
        rope_type: 'llama3',
        factor: 8,
        low_freq_factor: 1,
        high_freq_factor: 4,
        original_max_position_embeddings: 64,
      },
    },
  },
};
