import { tinyTokenizerFiles } from './tiny-tokenizer.ts';

type Metadata = Record<string, unknown>;

const [NORMAL, UNKNOWN, CONTROL, USER_DEFINED, BYTE] = [1, 2, 3, 4, 6];

/** Most of these cross a boundary that one split rule draws and another does not. */
const MERGES = "1 2|3 4|12 3|12 34|Ġ 5|a B|' S|t '|. Ċ|.Ċ /|( a|Ġ Ġ|Ġ (|Ġ a|Ġ Â".split('|');

/** The highest score first. */
const PIECES = 'he ▁t ▁the at ▁c ▁cat aa ▁▁ ca ▁ t h e a c'.split(' ');

function keys(groups: [type: number, tokens: string[]][], others: Metadata): Metadata {
  const tokens = groups.flatMap(([, tokens]) => tokens);
  const token_type = groups.flatMap(([type, tokens]) => tokens.map(() => type));
  const entries = Object.entries({ tokens, token_type, ...others });
  return Object.fromEntries(entries.map(([key, value]) => [`tokenizer.ggml.${key}`, value]));
}

/** A GGUF file's keys for byte-level BPE. The id of a byte is its value; no merge makes `xyz`. */
export function tinyBpeKeys(others: Metadata = {}): Metadata {
  const { vocab } = tinyTokenizerFiles()['tokenizer.json'].model;
  const letters = Object.keys(vocab).sort((a, b) => vocab[a] - vocab[b]);
  return keys(
    [
      [NORMAL, letters],
      [CONTROL, ['<|im_start|>', '<|im_end|>', '<|tool|>']],
      [USER_DEFINED, ['<think>']],
      [NORMAL, ['<|eot_id|>', 'xyz', ...MERGES.map((merge) => merge.replace(' ', ''))]],
    ],
    {
      model: 'gpt2',
      pre: 'smollm',
      merges: MERGES,
      bos_token_id: 256,
      eos_token_id: 257,
      ...others,
    },
  );
}

/** A GGUF file's keys for SentencePiece with byte fallback. */
export function tinySentencePieceKeys(others: Metadata = {}): Metadata {
  const hex = (byte: number): string => byte.toString(16).toUpperCase().padStart(2, '0');
  const groups: [number, string[]][] = [
    [UNKNOWN, ['<unk>']],
    [CONTROL, ['<s>', '</s>', '<|endoftext|>', '<|end|>']],
    [USER_DEFINED, ['\n\n', '\n\n\n']],
    [BYTE, Array.from({ length: 256 }, (_, byte) => `<0x${hex(byte)}>`)],
    // Against the order of their scores, so that an id cannot pass for a rank.
    [NORMAL, PIECES.toReversed()],
  ];
  const scores = groups.flatMap(([, tokens]) => tokens.map((token) => -1 - PIECES.indexOf(token)));
  return keys(groups, { model: 'llama', scores, ...others });
}
