import { tinyTokenizerFiles, TINY_VOCABULARY } from '../../../testing/tiny-tokenizer.ts';
import { PADDED_VOCABULARY } from './fake-runtime.ts';

/** A whole WebAssembly module, with nothing in it. */
export const EMPTY_LIBRARY = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

export const SHARD_BYTES = 5000;

/** A repository laid out as an MLC build. Its shards hold no tensors. */
export function tinyBuild(): Record<string, Uint8Array> {
  const shards = [0, 1, 2].map((index) => `params_shard_${index}.bin`);
  const json = {
    ...tinyTokenizerFiles(),
    'tensor-cache.json': {
      records: shards.map((dataPath) => ({ dataPath, nbytes: SHARD_BYTES, records: [] })),
    },
    // Without sampling settings, on which WebLLM's own draw fails.
    'mlc-chat-config.json': {
      vocab_size: PADDED_VOCABULARY,
      eos_token_id: [TINY_VOCABULARY - 1],
      context_window_size: 32768,
      sliding_window_size: -1,
      tokenizer_files: ['tokenizer.json', 'tokenizer_config.json'],
      tokenizer_info: { token_postproc_method: 'byte_level' },
      conv_template: { roles: {}, seps: ['\n'], stop_str: ['<|im_end|>'], stop_token_ids: [] },
    },
  };
  return Object.fromEntries([
    ...Object.entries(json).map(([file, value]) => [file, Buffer.from(JSON.stringify(value))]),
    ...shards.map((file, index) => [file, Buffer.alloc(SHARD_BYTES, index + 1)]),
  ]);
}
