import { fixture } from './reference.ts';
import type { Files } from './tiny-model.ts';
import { TINY_VOCABULARY, tinyTokenizerFiles } from './tiny-tokenizer.ts';

/** Adapters that PEFT saved for the mock hub's models, and what it computes with them. */
export const PEFT_REFERENCE = JSON.parse(fixture('peft.json').toString());

/** `config` is laid over adapter_config.json. */
export function tinyAdapter(name = 'plain', config = {}): Files {
  const settings = { ...PEFT_REFERENCE.cases[name].config, ...config };
  return {
    'adapter_config.json': Buffer.from(JSON.stringify(settings)),
    'adapter_model.safetensors': fixture(`lora-${name}.safetensors`),
    ...(name === 'more-tokens' && { 'tokenizer.json': largerTokenizer() }),
  };
}

function largerTokenizer(): Uint8Array {
  const tokenizer = tinyTokenizerFiles()['tokenizer.json'];
  const [like] = tokenizer.added_tokens;
  for (const id of [TINY_VOCABULARY, TINY_VOCABULARY + 1]) {
    tokenizer.added_tokens.push({ ...like, id, content: `<|new_${id}|>` });
  }
  return Buffer.from(JSON.stringify(tokenizer));
}
