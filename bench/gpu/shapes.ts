const SMOLLM2_135M = {
  model_type: 'llama',
  hidden_size: 576,
  intermediate_size: 1536,
  num_hidden_layers: 30,
  num_attention_heads: 9,
  num_key_value_heads: 3,
  vocab_size: 49_152,
  tie_word_embeddings: true,
};

/** As in a config.json. */
export const SHAPES = {
  '3b': {
    ...SMOLLM2_135M,
    model_type: 'smollm3',
    hidden_size: 2048,
    intermediate_size: 11_008,
    num_hidden_layers: 36,
    num_attention_heads: 16,
    num_key_value_heads: 4,
    vocab_size: 128_256,
    no_rope_layer_interval: 4,
  },
  '135m': SMOLLM2_135M,
  tiny: {
    ...SMOLLM2_135M,
    hidden_size: 256,
    intermediate_size: 512,
    num_hidden_layers: 2,
    num_attention_heads: 4,
    num_key_value_heads: 1,
    vocab_size: 1024,
  },
};

export type ShapeName = keyof typeof SHAPES;
