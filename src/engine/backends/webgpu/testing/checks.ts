// Every check of the WGSL kernels. The browser tests and the benchmark's kit run the same list.
import { FORMATS, type FormatName } from '../../../weights/formats.ts';
import {
  checkBackend,
  checkCache,
  checkFormat,
  checkRefusals,
  WIDE,
  type BackendCase,
} from './backend-checks.ts';
import type { FindAdapter } from './harness.ts';
import { checkSampler } from './sampler-checks.ts';
import { checkLookAhead, checkReads, checkTiles, checkTuner } from './speed-checks.ts';

type Check = (findAdapter: FindAdapter) => Promise<void>;

const CASES: Record<string, BackendCase> = {
  'Llama with biases and awkward widths, in each float format': {
    config: { attention_bias: true, mlp_bias: true },
    formats: ['F32', 'F16', 'BF16', 'BF16', 'F32', 'F16', 'F16'],
  },
  'SmolLM3 with a layer that does not rotate, at Q4_K_M with a 16-bit cache': {
    config: { ...WIDE, model_type: 'smollm3', no_rope_layers: [1, 0] },
    formats: ['Q6_K', 'Q4_K', 'Q4_K', 'Q6_K', 'Q4_K', 'Q4_K', 'Q4_K'],
    isExact: false,
    tokens: 40,
  },
  'Qwen3 with head norms, in many formats at once, and matrices that are split': {
    config: {
      ...WIDE,
      model_type: 'qwen3',
      num_hidden_layers: 1,
      vocab_size: 4101,
      num_attention_heads: 2,
      num_key_value_heads: 1,
      head_dim: 32,
    },
    formats: Object.keys(FORMATS).reverse() as FormatName[],
    maxBytes: 2 ** 19,
    tokens: 24,
  },
  'Gemma 3 with its windows, two rotaries, four norms and GELU': {
    config: { model_type: 'gemma3_text', sliding_window: 21, sliding_window_pattern: 2 },
  },
  'Phi-3 with fused projections and a partial rotary': {
    config: { model_type: 'phi3', partial_rotary_factor: 2 / 3, sliding_window: 100 },
  },
  'Granite with its multipliers, and one wide head of keys': {
    config: {
      model_type: 'granite',
      head_dim: 256,
      num_attention_heads: 2,
      num_key_value_heads: 1,
      embedding_multiplier: 12,
      attention_multiplier: 0.03,
      residual_multiplier: 0.22,
      logits_scaling: 0.5,
    },
    tokens: 40,
  },
  'Qwen2 with an adapter that is on for some rows': {
    config: { model_type: 'qwen2', hidden_size: 50, head_dim: 8 },
    ranks: [1, 64, 5, 8, 33],
    tokens: 40,
  },
  'a graph in which nothing can be fused': {
    config: { model_type: 'gemma3_text', num_hidden_layers: 1 },
    tapsEverything: true,
    tokens: 24,
  },
};

export const GPU_CHECKS: Record<string, Check> = {
  ...Object.fromEntries(
    Object.entries(CASES).map(([name, given]): [string, Check] => [
      `${name} equals the reference`,
      (find) => checkBackend(find, given),
    ]),
  ),
  ...Object.fromEntries(
    (Object.keys(FORMATS) as FormatName[]).map((format): [string, Check] => [
      `a ${format} matrix is looked up and multiplied as its plain decoder says`,
      (find) => checkFormat(find, format),
    ]),
  ),
  'each tile for a few tokens equals the reference': (find) => checkTiles(find, 'matvec'),
  'each tile for a long pass equals the reference': (find) => checkTiles(find, 'matmul'),
  'float32 logits give what the CPU draws, at any setting': (find) =>
    checkSampler(find, 'float32', 151_936),
  'float16 logits give what the CPU draws, at any setting': (find) =>
    checkSampler(find, 'float16', 4999),
  'the GPU feeds its tokens forward, and never waits for one': checkLookAhead,
  'the cache serves a long context, and clamps what is too large for 16 bits': checkCache,
  'a token reads the weights and the cache once, and 512 read the weights 8 times': checkReads,
  'the tuner picks a tile, and falls back from one that fails': checkTuner,
  'a model that does not fit is refused with a way on': checkRefusals,
};
