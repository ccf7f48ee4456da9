// Puts a GGUF model in the terms of its checkpoint, by undoing what llama.cpp's converter did.
import { FAMILY_NAMES, unimplemented, type Config } from '../architectures/config.ts';
import { ROTARY_DIVISORS } from '../architectures/recorder.ts';
import { Fault } from '../fault.ts';
import { damaged, type Folder } from '../files/folder.ts';
import type { Precision } from '../model.ts';
import type { FormatName } from './formats.ts';
import { readGguf, type Gguf, type Metadata } from './gguf.ts';
import { mapValues, rowBytes, sizeOf, type Tensor, type Tensors } from './tensor.ts';

interface GgufModel {
  metadata: Metadata;
  config: Config;
  tensors: Tensors;
  precision: Precision;
}

/** Each architecture's `model_type`, and whether its queries and keys are stored with pairs adjacent. */
const ARCHITECTURES: Record<string, { type: string; isPermuted?: boolean }> = {
  llama: { type: 'llama', isPermuted: true },
  smollm3: { type: 'smollm3', isPermuted: true },
  granite: { type: 'granite', isPermuted: true },
  qwen2: { type: 'qwen2' },
  qwen3: { type: 'qwen3' },
  gemma3: { type: 'gemma3_text' },
  phi3: { type: 'phi3' },
};

/** The keys under the architecture's name, and what a config.json calls them. */
const OPTIONS: Record<string, string> = {
  block_count: 'num_hidden_layers',
  context_length: 'max_position_embeddings',
  embedding_length: 'hidden_size',
  feed_forward_length: 'intermediate_size',
  'attention.head_count': 'num_attention_heads',
  'attention.head_count_kv': 'num_key_value_heads',
  'attention.key_length': 'head_dim',
  'attention.layer_norm_rms_epsilon': 'rms_norm_eps',
  'attention.causal': 'is_causal',
  'attention.sliding_window': 'sliding_window',
  'attention.sliding_window_pattern': 'sliding_window_pattern',
  'attention.rope_pattern': 'no_rope_layers',
  'rope.freq_base': 'rope_theta',
  'rope.freq_base_swa': 'rope_local_base_freq',
  'rope.scaling.type': 'rope_type',
  'rope.scaling.factor': 'factor',
  'rope.scaling.attn_factor': 'attention_factor',
  'rope.scaling.original_context_length': 'original_max_position_embeddings',
};
const GRANITE_OPTIONS: Record<string, string> = {
  'attention.scale': 'attention_multiplier',
  embedding_scale: 'embedding_multiplier',
  residual_scale: 'residual_multiplier',
  logit_scale: 'logits_scaling',
};
/** The shapes of the tensors tell these, or they change nothing here. */
const WITHOUT_EFFECT =
  /^(?:vocab_size|attention\.value_length|rope\.dimension_count|rope\.scaling\.finetuned|expert_shared_feed_forward_length|(?:vision|mm)\..*)$/;

const MODULES: Record<string, string> = {
  token_embd: 'model.embed_tokens',
  output_norm: 'model.norm',
  output: 'lm_head',
};
const LAYER_MODULES: Record<string, string> = {
  attn_norm: 'input_layernorm',
  attn_q: 'self_attn.q_proj',
  attn_k: 'self_attn.k_proj',
  attn_v: 'self_attn.v_proj',
  attn_qkv: 'self_attn.qkv_proj',
  attn_q_norm: 'self_attn.q_norm',
  attn_k_norm: 'self_attn.k_norm',
  attn_output: 'self_attn.o_proj',
  ffn_norm: 'post_attention_layernorm',
  ffn_gate: 'mlp.gate_proj',
  ffn_up: 'mlp.up_proj',
  ffn_down: 'mlp.down_proj',
};
const OWN_LAYER_MODULES: Record<string, Record<string, string>> = {
  phi3: { ffn_up: 'mlp.gate_up_proj' },
  gemma3_text: {
    post_attention_norm: 'post_attention_layernorm',
    ffn_norm: 'pre_feedforward_layernorm',
    post_ffw_norm: 'post_feedforward_layernorm',
  },
};
/** The factors for a longer window than we use, and the picture encoder in one of Ollama's files. */
const LEFT_OUT = /^(?:rope_factors_long\.weight$|v\.|mm\.)/;

/** Reads the headers of a model's parts, and refuses by name whatever is not implemented. */
export async function openGguf(folder: Pick<Folder, 'open'>, files: string[]): Promise<GgufModel> {
  const { metadata, tensors: stored } = await readParts(folder, files);
  const name = String(metadata['general.architecture']).slice(0, 80);
  const isAdapter = metadata['general.type'] === 'adapter';
  if (isAdapter || !Object.hasOwn(ARCHITECTURES, name)) {
    const other =
      name === 'clip' ? 'only a picture encoder' : `a model of the architecture ${name}`;
    throw new Fault(
      'unsupported-model',
      `${files[0]} holds ${isAdapter ? 'an adapter for llama.cpp' : other}, which cannot be run. Choose a ${FAMILY_NAMES} model.`,
    );
  }
  const { type, isPermuted } = ARCHITECTURES[name];
  const config = configOf(metadata, name, stored);
  const modules = { ...LAYER_MODULES, ...OWN_LAYER_MODULES[type] };
  const tensors: Tensors = new Map();
  for (const [own, tensor] of stored) {
    if (LEFT_OUT.test(own)) continue;
    const [, layer, module, part] = /^(?:blk\.(\d+)\.)?(\w+)\.(weight|bias)$/.exec(own) ?? [];
    const names = layer ? modules : MODULES;
    const prefix = layer ? `model.layers.${layer}.` : '';
    const known = Object.hasOwn(names, module) ? `${prefix}${names[module]}.${part}` : own;
    let restored = tensor;
    if (isPermuted && /^attn_[qk]$/.test(module)) restored = unpermuted(tensor, config.head_dim);
    if (type === 'gemma3_text' && module?.endsWith('norm')) {
      restored = mapValues(tensor, (gain) => gain - 1);
    }
    tensors.set(/^rope_(?:freqs|factors_short)$/.test(module) ? ROTARY_DIVISORS : known, restored);
  }
  return { metadata, config, tensors, precision: precisionOf(metadata, stored) };
}

async function readParts(folder: Pick<Folder, 'open'>, files: string[]): Promise<Gguf> {
  const parts: Gguf[] = [];
  for (const [index, name] of files.entries()) {
    const file = await folder.open(name);
    if (!file) throw incomplete(`${name} is missing`);
    parts.push(await readGguf(file, name, index));
    const { 'split.count': count, 'split.no': own = index } = parts[index].metadata;
    if ((count || 1) !== files.length || own !== index) {
      throw incomplete(`${name} is part ${Number(own) + 1} of ${count || 1}`);
    }
  }
  const tensors = new Map(parts.flatMap((part) => [...part.tensors]));
  if (tensors.size === 0) throw damaged(files[0], 'it holds no weights');
  return { metadata: parts[0].metadata, tensors };
}

function incomplete(cause: string): Fault {
  return new Fault(
    'bad-input',
    `This model is split into several files, and ${cause}. Give all its parts together, under the names that they came with.`,
  );
}

function configOf(metadata: Metadata, name: string, tensors: Tensors): Config {
  const options = { ...OPTIONS, ...(name === 'granite' && GRANITE_OPTIONS) };
  const config: Config = {
    model_type: ARCHITECTURES[name].type,
    vocab_size: tensors.get('token_embd.weight')?.shape[0],
    tie_word_embeddings: !tensors.has('output.weight'),
    attention_bias: tensors.has('blk.0.attn_output.bias'),
    mlp_bias: tensors.has('blk.0.ffn_down.bias'),
    sliding_window: null,
  };
  for (const [key, value] of Object.entries(metadata)) {
    if (!key.startsWith(`${name}.`)) continue;
    const own = key.slice(name.length + 1);
    // A writer gives 0 for an option that is off.
    if (Object.hasOwn(options, own)) config[options[own]] = value === 0 ? null : value;
    else if (value && !WITHOUT_EFFECT.test(own)) throw unimplemented(key, value);
  }
  const turned = metadata[`${name}.rope.dimension_count`];
  config.head_dim ??= Number(config.hidden_size) / Number(config.num_attention_heads);
  config.partial_rotary_factor = Number(turned ?? config.head_dim) / Number(config.head_dim);
  if (config.rope_type === 'none') delete config.rope_type;
  if (Array.isArray(config.no_rope_layers)) {
    config.no_rope_layers = config.no_rope_layers.map(Number);
    if (name !== 'smollm3') throw unimplemented('rope_pattern', config.no_rope_layers);
  }
  const longRope = tensors.get('rope_factors_short.weight');
  if (longRope) {
    // The factors themselves are that tensor.
    const short_factor = new Array<number>(Math.min(longRope.shape[0], 512)).fill(1);
    Object.assign(config, { rope_type: 'longrope', short_factor });
  }
  if (name === 'granite') {
    if (metadata['granite.rope.scaling.finetuned'] === false) throw unimplemented('rope', 'off');
    config.attention_multiplier ??= Number(config.head_dim) ** -0.5;
  }
  return name === 'gemma3' ? gemmaConfig(config) : config;
}

function gemmaConfig({ sliding_window_pattern: pattern, ...config }: Config): Config {
  const slides = (is: unknown): string => (is ? 'sliding_attention' : 'full_attention');
  return {
    ...config,
    ...(Array.isArray(pattern)
      ? { layer_types: pattern.map(slides) }
      : { sliding_window_pattern: config.sliding_window ? (pattern ?? 6) : 1 }),
    // The file does not record this. It differs from the head's size only in the 27B model.
    query_pre_attn_scalar:
      config.num_hidden_layers === 62
        ? Number(config.hidden_size) / Number(config.num_attention_heads)
        : config.head_dim,
  };
}

/** In a head of size h, the file's row 2i is row i, and its row 2i + 1 is row i + h / 2. */
function unpermuted(tensor: Tensor, headSize: unknown): Tensor {
  const [size, stride] = [Number(headSize), rowBytes(tensor)];
  return {
    ...tensor,
    async read(first, count) {
      const start = first - (first % size);
      const stored = await tensor.read(start, Math.ceil((first + count) / size) * size - start);
      const rows = new Uint8Array(count * stride);
      for (let row = first; row < first + count; row++) {
        const own = row % size;
        const from = row - own - start + (own < size / 2 ? 2 * own : 2 * own - size + 1);
        rows.set(stored.subarray(from * stride, (from + 1) * stride), (row - first) * stride);
      }
      return rows;
    },
  };
}

/** llama.cpp's `file_type` of the 4- and 5-bit mixes, whose narrow matrices fall back to wider formats. */
const MIXES: Record<number, Precision> = { 14: 'q4', 15: 'q4', 16: 'q5', 17: 'q5' };

function precisionOf(metadata: Metadata, tensors: Tensors): Precision {
  const weights = new Map<FormatName, number>();
  for (const { format, shape } of tensors.values()) {
    weights.set(format, (weights.get(format) ?? 0) + sizeOf(shape));
  }
  const [[commonest]] = [...weights].sort(([, a], [, b]) => b - a);
  const bits = /Q(\d)/.exec(commonest)?.[1];
  if (!bits) return commonest === 'F32' ? 'f32' : 'f16';
  return MIXES[Number(metadata['general.file_type'])] ?? (`q${bits}` as Precision);
}
