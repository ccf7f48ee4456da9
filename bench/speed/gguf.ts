import { join } from 'node:path';
import { DiskFolder } from '../../cli/disk-folder.ts';
import { findModel } from '../../cli/model-source.ts';
import { printLine } from '../../cli/terminal.ts';
import { readArchitecture, type Architecture } from '../../src/engine/convert/architecture.ts';
import { openCheckpoint } from '../../src/engine/weights/safetensors.ts';
import { readJson } from '../../src/engine/files/folder.ts';
import { BENCH_CACHE } from './browser.ts';
import { ggufBytes, type GgufTensor, type Value } from './gguf-format.ts';

interface TokenizerFile {
  added_tokens: { id: number }[];
  model: { vocab: Record<string, number>; merges: string[] };
}

const MODULES: Record<string, string> = {
  embed_tokens: 'token_embd',
  norm: 'output_norm',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  q_proj: 'attn_q',
  k_proj: 'attn_k',
  v_proj: 'attn_v',
  o_proj: 'attn_output',
  gate_proj: 'ffn_gate',
  up_proj: 'ffn_up',
  down_proj: 'ffn_down',
};
const TOKEN_TYPES = { normal: 1, control: 3 };
const MOSTLY_Q8_0 = 7;

/**
 * Writes a SmolLM2 checkpoint as a Q8_0 GGUF, once, so that wllama runs the very weights that we do
 * and no third party's copy is needed. Returns the name by which the page finds it.
 */
export async function ensureGguf(id: string): Promise<string> {
  const name = `${id.split('/')[1]}-Q8_0.gguf`;
  const target = new DiskFolder(join(BENCH_CACHE, 'files'));
  if (await target.open(name)) return name;

  printLine(`Writing ${name}…`);
  const { repository } = await findModel(id);
  const { folder } = repository;
  for (const file of ['config.json', 'tokenizer.json', 'model.safetensors']) {
    await repository.pull(file);
  }
  const config = (await readJson(folder, 'config.json'))!;
  const tokenizer = (await readJson(folder, 'tokenizer.json')) as unknown as TokenizerFile;
  const shape = readArchitecture(config);
  const checkpoint = await openCheckpoint(folder, ['model.safetensors']);
  const tensors = [...checkpoint].map(([original, { shape: sides, read }]): GgufTensor => {
    const module = original.split('.').at(-2)!;
    const layer = /layers\.(\d+)/.exec(original)?.[1];
    const isRotated = module === 'q_proj' || module === 'k_proj';
    return {
      name: `${layer ? `blk.${layer}.` : ''}${MODULES[module]}.weight`,
      shape: sides,
      read: isRotated ? async () => pairHalves(await read(), shape) : read,
    };
  });
  const metadata = { ...modelMetadata(shape), ...tokenizerMetadata(tokenizer, config) };
  await target.write(name, ggufBytes(metadata, tensors));
  return name;
}

/** A checkpoint rotates a head's first half against its second; llama.cpp rotates neighbours. */
function pairHalves(values: Float32Array, { hidden, headSize }: Architecture): Float32Array {
  const paired = new Float32Array(values.length);
  for (let row = 0; row < values.length / hidden; row++) {
    const inHead = row % headSize;
    const source = row - inHead + (inHead >> 1) + (inHead % 2) * (headSize / 2);
    paired.set(values.subarray(source * hidden, (source + 1) * hidden), row * hidden);
  }
  return paired;
}

function modelMetadata(shape: Architecture): Record<string, Value> {
  return {
    'general.architecture': 'llama',
    'general.file_type': { u32: MOSTLY_Q8_0 },
    'general.quantization_version': { u32: 2 },
    'llama.block_count': { u32: shape.layers },
    'llama.context_length': { u32: shape.contextLength },
    'llama.embedding_length': { u32: shape.hidden },
    'llama.feed_forward_length': { u32: shape.intermediate },
    'llama.vocab_size': { u32: shape.vocabulary },
    'llama.attention.head_count': { u32: shape.heads },
    'llama.attention.head_count_kv': { u32: shape.kvHeads },
    'llama.attention.layer_norm_rms_epsilon': { f32: shape.normEpsilon },
    'llama.rope.dimension_count': { u32: shape.headSize },
    'llama.rope.freq_base': { f32: shape.ropeTheta },
  };
}

function tokenizerMetadata(
  { added_tokens: added, model: { vocab, merges } }: TokenizerFile,
  config: Record<string, unknown>,
): Record<string, Value> {
  const tokens = Object.keys(vocab).sort((a, b) => vocab[a] - vocab[b]);
  const controls = new Set(added.map(({ id }) => id));
  return {
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': 'smollm',
    'tokenizer.ggml.tokens': { strings: tokens },
    'tokenizer.ggml.token_type': {
      i32s: tokens.map((_, id) => (controls.has(id) ? TOKEN_TYPES.control : TOKEN_TYPES.normal)),
    },
    'tokenizer.ggml.merges': { strings: merges },
    'tokenizer.ggml.bos_token_id': { u32: Number(config.bos_token_id) },
    'tokenizer.ggml.eos_token_id': { u32: Number(config.eos_token_id) },
    'tokenizer.ggml.add_bos_token': false,
  };
}
