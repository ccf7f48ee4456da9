// The part of a config.json that all families share. A GGUF file's keys are first put in these terms.
import * as v from 'valibot';
import { Fault } from '../fault.ts';
import type { Heads } from './ops.ts';

export type Config = Record<string, unknown>;

export interface Shape extends Heads {
  layers: number;
  hidden: number;
  intermediate: number;
  vocabulary: number;
  contextLength: number;
  normEpsilon: number;
  tiedEmbeddings: boolean;
}

const MAX_WIDTH = 2 ** 15;

export const FAMILY_NAMES = 'Llama, Mistral, Qwen2, Qwen3, SmolLM3, Gemma 3, Phi-3 or Granite';

export const positive = v.pipe(v.number(), v.finite(), v.gtValue(0));
export const flag = v.nullish(v.boolean(), false);

export function size(max: number): v.GenericSchema<number> {
  return v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(max));
}

/** Options that change the computation, each with the one value that is implemented. */
const IMPLEMENTED: Config = {
  use_sliding_window: false,
  rope_interleaved: false,
  use_mrope: false,
  is_causal: true,
  use_bidirectional_attention: false,
  dual_chunk_attention_config: null,
  quantization_config: null,
  attn_logit_softcapping: null,
  final_logit_softcapping: null,
  num_local_experts: 0,
  num_experts: 0,
  lm_head_bias: false,
};

/** Reads one option, and refuses by name a value that does not fit `schema`. */
export function option<T>(config: Config, name: string, schema: v.GenericSchema<unknown, T>): T {
  const parsed = v.safeParse(schema, config[name]);
  if (!parsed.success) throw unimplemented(name, config[name]);
  return parsed.output;
}

/** `slides` says that the family reads `layer_types` itself. */
export function readShape(
  config: Config,
  { activation = ['hidden_act', 'silu', 'swish'], slides = false } = {},
): Shape {
  for (const [name, value] of Object.entries(IMPLEMENTED)) {
    if ((config[name] ?? value) !== value) throw unimplemented(name, config[name]);
  }
  option(config, activation[0], v.nullish(v.picklist(activation.slice(1))));
  if (!slides) option(config, 'layer_types', v.nullish(v.array(v.literal('full_attention'))));

  const hidden = option(config, 'hidden_size', size(MAX_WIDTH));
  const heads = option(config, 'num_attention_heads', size(1024));
  const kvHeads = option(config, 'num_key_value_heads', v.nullish(size(1024), heads));
  const headSize = option(config, 'head_dim', v.nullish(size(512))) ?? hidden / heads;
  if (heads % kvHeads !== 0) throw unimplemented('num_key_value_heads', kvHeads);
  // The kernels take eight dimensions at a time.
  if (headSize % 8 !== 0 || headSize > 512 || heads * headSize > MAX_WIDTH) {
    throw unimplemented('head_dim', headSize);
  }
  return {
    layers: option(config, 'num_hidden_layers', size(512)),
    hidden,
    intermediate: option(config, 'intermediate_size', size(MAX_WIDTH)),
    heads,
    kvHeads,
    headSize,
    vocabulary: option(config, 'vocab_size', size(2 ** 21)),
    contextLength: option(config, 'max_position_embeddings', v.nullish(size(2 ** 31), 2048)),
    normEpsilon: option(config, 'rms_norm_eps', v.nullish(positive, 1e-6)),
    tiedEmbeddings: option(config, 'tie_word_embeddings', flag),
  };
}

/** How far back a query sees, where the config limits that. */
export function readWindow(config: Config): number | null {
  return option(config, 'sliding_window', v.nullish(size(2 ** 31), null));
}

/** Counts the matrices, which is all but a few thousandths of the whole. */
export function countParameters(shape: Shape): number {
  const attention = 2 * (shape.heads + shape.kvHeads) * shape.headSize;
  const embeddings = shape.vocabulary * (shape.tiedEmbeddings ? 1 : 2);
  return shape.hidden * (shape.layers * (attention + 3 * shape.intermediate) + embeddings);
}

export function unimplemented(name: string, value: unknown): Fault {
  const shown = value === undefined ? 'missing' : JSON.stringify(value).slice(0, 80);
  return new Fault(
    'unsupported-model',
    `This model cannot be run: its setting ${name.slice(0, 80)} is ${shown}. Choose a plain ${FAMILY_NAMES} model, or a repository with a ready ONNX export.`,
  );
}
