const CONTROLS = ['<|im_start|>', '<|im_end|>'];

export const TINY_VOCABULARY = 256 + CONTROLS.length;

const CHAT_TEMPLATE =
  "{% for m in messages %}<|im_start|>{{ m['role'] }}\n{{ m['content'] }}<|im_end|>\n{% endfor %}" +
  '{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}';

/** A byte-level tokenizer with no merges: the id of a byte is its value. */
export function tinyTokenizerFiles() {
  let shifted = 256;
  const isPrintable = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  const vocab = Object.fromEntries(
    Array.from({ length: 256 }, (_, byte) => [
      String.fromCharCode(isPrintable(byte) ? byte : shifted++),
      byte,
    ]),
  );
  const byteLevel = { type: 'ByteLevel', add_prefix_space: false, trim_offsets: false };
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false };
  return {
    'tokenizer.json': {
      version: '1.0',
      added_tokens: CONTROLS.map((content, at) => ({
        id: 256 + at,
        content,
        special: true,
        ...flags,
      })),
      normalizer: null,
      pre_tokenizer: byteLevel,
      post_processor: null,
      decoder: byteLevel,
      model: { type: 'BPE', vocab, merges: [] },
    },
    'tokenizer_config.json': {
      tokenizer_class: 'PreTrainedTokenizerFast',
      eos_token: CONTROLS[1],
      chat_template: CHAT_TEMPLATE,
    },
  };
}
