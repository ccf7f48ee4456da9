import type { TinyOptions } from './tiny-model.ts';

/** The tiny checkpoints whose float32 PyTorch outputs are in fixtures/pytorch.json. */
export const PYTORCH_CASES: Record<string, TinyOptions> = {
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
