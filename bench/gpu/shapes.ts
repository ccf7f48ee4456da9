const SMOLLM2_135M = {
  hidden_size: 576,
  intermediate_size: 1536,
  num_hidden_layers: 30,
  num_attention_heads: 9,
  num_key_value_heads: 3,
  vocab_size: 49_152,
  max_position_embeddings: 8192,
  rms_norm_eps: 1e-5,
  rope_theta: 100_000,
};

export type Shape = typeof SMOLLM2_135M;

/** As in a config.json. */
export const SHAPES = {
  '135m': SMOLLM2_135M,
  tiny: {
    ...SMOLLM2_135M,
    hidden_size: 128,
    intermediate_size: 256,
    num_hidden_layers: 2,
    num_attention_heads: 2,
    num_key_value_heads: 1,
    vocab_size: 1024,
  },
} satisfies Record<string, Shape>;

export type ShapeName = keyof typeof SHAPES;
