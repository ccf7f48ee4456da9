// Each family reads its own options from a config, and says how it departs from Llama.
import * as v from 'valibot';
import {
  flag,
  option,
  positive,
  readShape,
  readWindow,
  size,
  unimplemented,
  type Config,
} from './config.ts';
import type { Architecture } from './decoder.ts';
import { readRotary } from './rotary.ts';

interface Family {
  /** The class in Transformers that writes text. A checkpoint for any other has another head. */
  className: string;
  /** What Transformers assumes where a config.json is silent, if Llama's default is not that. */
  defaults?: Config;
  read(config: Config): Architecture;
}

/** The families, by `model_type`. */
const FAMILIES: Record<string, Family> = {
  llama: { className: 'LlamaForCausalLM', read: llama },
  mistral: {
    className: 'MistralForCausalLM',
    defaults: { sliding_window: 4096, num_key_value_heads: 8, max_position_embeddings: 2 ** 17 },
    read: mistral,
  },
  qwen2: { className: 'Qwen2ForCausalLM', read: qwen2 },
  qwen3: { className: 'Qwen3ForCausalLM', defaults: { head_dim: 128 }, read: qwen3 },
  smollm3: {
    className: 'SmolLM3ForCausalLM',
    defaults: { rope_theta: 2e6, num_key_value_heads: 4, tie_word_embeddings: true },
    read: smollm3,
  },
  gemma3_text: {
    className: 'Gemma3ForCausalLM',
    defaults: {
      vocab_size: 262_208,
      num_attention_heads: 8,
      num_key_value_heads: 4,
      head_dim: 256,
      max_position_embeddings: 2 ** 17,
      tie_word_embeddings: true,
      query_pre_attn_scalar: 256,
      sliding_window: 4096,
      sliding_window_pattern: 6,
      rope_theta: 1e6,
      rope_local_base_freq: 10_000,
    },
    read: gemma3,
  },
  phi3: {
    className: 'Phi3ForCausalLM',
    defaults: { rms_norm_eps: 1e-5, original_max_position_embeddings: 4096 },
    read: phi3,
  },
  granite: { className: 'GraniteForCausalLM', read: granite },
};

/** Reads a config.json, and refuses by name whatever would be computed wrongly. */
export function readArchitecture(whole: Config): Architecture {
  // The larger Gemma 3 checkpoints also see pictures. Their text model runs alone.
  const config: Config =
    whole.model_type === 'gemma3'
      ? {
          quantization_config: whole.quantization_config,
          ...Object(whole.text_config),
          model_type: 'gemma3_text',
        }
      : whole;
  const type = String(config.model_type);
  if (!Object.hasOwn(FAMILIES, type)) throw unimplemented('model_type', config.model_type);
  const { className, defaults, read } = FAMILIES[type];
  if (Array.isArray(config.architectures) && !config.architectures.includes(className)) {
    throw unimplemented('architectures', config.architectures);
  }
  return read({ ...defaults, ...config });
}

function plain(config: Config, { mayBePartial = false } = {}): Architecture {
  const shape = readShape(config);
  const rotary = readRotary(config, shape.headSize, { mayBePartial });
  const contextLength = Math.min(shape.contextLength, rotary.maxContext);
  return { ...shape, contextLength, rotaryOf: () => rotary };
}

function llama(config: Config): Architecture {
  const [attention, mlp] = ['attention_bias', 'mlp_bias'].map((name) => option(config, name, flag));
  return { ...plain(config), biases: { qkv: attention, output: attention, mlp } };
}

function mistral(config: Config): Architecture {
  const window = readWindow(config);
  return { ...plain(config), windowOf: () => window };
}

function qwen2(config: Config): Architecture {
  return { ...plain(config), biases: { qkv: true } };
}

function qwen3(config: Config): Architecture {
  return { ...llama({ ...config, mlp_bias: false }), headNorms: true };
}

function smollm3(config: Config): Architecture {
  const base = llama(config);
  const interval = option(config, 'no_rope_layer_interval', v.nullish(size(512), 4));
  // In spite of its name, 1 marks a layer that rotates.
  const rotates = option(
    config,
    'no_rope_layers',
    v.nullish(v.pipe(v.array(v.number()), v.minLength(base.layers))),
  );
  return {
    ...base,
    rotaryOf: (layer) =>
      (rotates?.[layer] ?? (layer + 1) % interval) ? base.rotaryOf(layer) : null,
  };
}

function gemma3(config: Config): Architecture {
  const activation = ['hidden_activation', 'gelu_pytorch_tanh'];
  const shape = readShape(config, { activation, slides: true });
  const { full_attention, sliding_attention } = Object(config.rope_parameters);
  const global = readRotary({ ...config, rope_parameters: full_attention }, shape.headSize);
  const local = readRotary(
    { rope_theta: config.rope_local_base_freq, rope_parameters: sliding_attention },
    shape.headSize,
  );
  const period = option(config, 'sliding_window_pattern', size(512));
  const Types = v.array(v.picklist(['full_attention', 'sliding_attention']));
  const types = option(config, 'layer_types', v.nullish(v.pipe(Types, v.length(shape.layers))));
  const slides = (layer: number): boolean =>
    types ? types[layer] === 'sliding_attention' : (layer + 1) % period > 0;
  const window = readWindow(config);
  const hasBias = option(config, 'attention_bias', flag);
  return {
    ...shape,
    rotaryOf: (layer) => (slides(layer) ? local : global),
    windowOf: (layer) => (slides(layer) ? window : null),
    biases: { qkv: hasBias, output: hasBias },
    headNorms: true,
    gemmaNorms: true,
    activation: 'gelu',
    scales: {
      embedding: Math.sqrt(shape.hidden),
      attention: option(config, 'query_pre_attn_scalar', positive) ** -0.5,
    },
  };
}

function phi3(config: Config): Architecture {
  const window = readWindow(config);
  const base = plain(config, { mayBePartial: true });
  return { ...base, windowOf: () => window, fusedProjections: true };
}

function granite(config: Config): Architecture {
  const multiplier = (name: string): number => option(config, name, v.nullish(positive, 1));
  return {
    ...llama(config),
    scales: {
      embedding: multiplier('embedding_multiplier'),
      attention: multiplier('attention_multiplier'),
      residual: multiplier('residual_multiplier'),
      logits: 1 / multiplier('logits_scaling'),
    },
  };
}
