import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { textOf } from '../model.ts';
import { TokenStream } from '../runtime/token-stream.ts';
import { Tokenizer } from '../runtime/tokenizer.ts';
import { tinyBpeKeys, tinySentencePieceKeys } from '../testing/tiny-vocabularies.ts';
import { ggufTokenizer } from './gguf-tokenizer.ts';

type Metadata = Record<string, unknown>;

const open = (keys: Metadata): Tokenizer => new Tokenizer(ggufTokenizer(keys));
const tokensOf = (keys: Metadata): string[] => keys['tokenizer.ggml.tokens'] as string[];
const spell = (keys: Metadata, ids: Iterable<number>): string =>
  [...ids].map((id) => tokensOf(keys)[id]).join(' ');
const tokenise = (keys: Metadata, text: string): string => spell(keys, open(keys).encode(text));

// The expected tokens are what llama.cpp gives for these same vocabularies.
describe('agrees with llama.cpp', () => {
  it.each([
    ['default', "x y z Ġ 123 4 Ġ 5 Ġ Ġ 5 aB ' S ( a Ġ ( i t ' s . Ċ /"],
    ['gpt-2', "x y z Ġ 1234 Ġ5 Ġ Ġ5 aB ' S ( a Ġ( i t ' s . Ċ /"],
    ['smollm', "x y z Ġ 1 2 3 4 Ġ 5 ĠĠ 5 aB ' S ( a Ġ( i t ' s . Ċ /"],
    ['refact', "x y z Ġ 1 2 3 4 Ġ 5 ĠĠ 5 aB ' S ( a Ġ( i t ' s . Ċ /"],
    ['smaug-bpe', "x y z Ġ 123 4 Ġ 5 Ġ Ġ 5 aB 'S (a Ġ( i t ' s .Ċ /"],
    ['dbrx', "x y z Ġ 123 4 Ġ 5 Ġ Ġ 5 aB 'S (a Ġ( i t ' s .Ċ /"],
    ['llama-bpe', "xyz Ġ 123 4 Ġ 5 Ġ Ġ 5 aB 'S (a Ġ( i t ' s .Ċ /"],
    ['qwen2', "x y z Ġ 1 2 3 4 Ġ 5 Ġ Ġ 5 aB 'S (a Ġ( i t ' s .Ċ /"],
    ['minicpm5', "xyz Ġ 123 4 Ġ 5 ĠĠ 5 aB 'S (a Ġ( i t ' s .Ċ /"],
    ['tekken', "xyz Ġ 1 2 3 4 Ġ 5 Ġ Ġ 5 a B 'S (a Ġ( i t ' s .Ċ/"],
    ['gpt-4o', "x y z Ġ 123 4 Ġ 5 Ġ Ġ 5 a B 'S (a Ġ( i t' s .Ċ/"],
  ])('on the split rule %s', (pre, expected) => {
    expect(tokenise(tinyBpeKeys({ pre }), "xyz 1234 5  5aB'S(a (it's.\n/")).toBe(expected);
  });

  it('on added tokens, and an end token typed as an ordinary one', () => {
    expect(tokenise(tinyBpeKeys(), ' <|tool|> a<think><|eot_id|>')).toBe(
      'Ġ <|tool|> Ġa <think> <|eot_id|>',
    );
  });

  it.each([
    ['the cat', '▁the ▁cat', 't he ▁cat'],
    ['aaa  cat ', '▁ aa a ▁ ▁cat ▁', 'aa a ▁ ▁cat ▁'],
    [
      'é🦉',
      '▁ <0xC3> <0xA9> <0xF0> <0x9F> <0xA6> <0x89>',
      '<0xC3> <0xA9> <0xF0> <0x9F> <0xA6> <0x89>',
    ],
    ['<s>the<|end|>\n cat', '<s> ▁the <|end|> ▁ <0x0A> ▁cat', '<s> t he <|end|> <0x0A> ▁cat'],
    ['a\n\n\n\n\nthe', '▁ a \n\n\n \n\n ▁the', 'a \n\n\n \n\n t he'],
  ])('on SentencePiece for %j', (text, prefixed, bare) => {
    expect(tokenise(tinySentencePieceKeys(), text)).toBe(prefixed);
    expect(tokenise(tinySentencePieceKeys({ add_space_prefix: false }), text)).toBe(bare);
  });

  it("on the white space after Phi-3's control tokens", () => {
    const keys = { ...tinySentencePieceKeys(), 'general.name': 'Phi-3.5' };
    expect(tokenise(keys, '<s> a<|end|>\n cat')).toBe('<s> ▁▁ a <|end|> ▁cat');
  });
});

it.each([
  ['BPE', tinyBpeKeys({ pre: 'gpt-4o' })],
  ['SentencePiece', tinySentencePieceKeys({ add_space_prefix: false })],
])('streams any text back from %s, one id at a time', (_, keys) => {
  const tokenizer = open(keys);
  const unit = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 2 }).filter((text) => !/[\u2060\u2581]/.test(text)),
    fc.constantFrom(' ', '\n', '\uFEFF', 'a', 'the', 'cat', '1234', '<think>', '<|end|>'),
  );
  const roundTrip = fc.property(fc.string({ unit }), (text) => {
    const stream = new TokenStream((ids) => tokenizer.decode(ids), []);
    for (const id of tokenizer.encode(text)) {
      stream.push({ id, logprob: 0, entropyBits: 0, alternatives: [] });
    }
    stream.finish();
    expect(textOf(stream.tokens)).toBe(text);
  });
  fc.assert(roundTrip, { seed: 15, numRuns: 300 });
});

it.each([
  [tinyBpeKeys(), null],
  [tinyBpeKeys({ add_bos_token: true }), 256],
  [tinyBpeKeys({ pre: 'llama-bpe' }), 256],
  [tinyBpeKeys({ pre: 'llama-bpe', add_bos_token: false }), null],
  [tinySentencePieceKeys(), 1],
  [tinySentencePieceKeys({ add_bos_token: false }), null],
])("takes the start token from the file, or else from its family's habit (%#)", (keys, startId) => {
  expect(open(keys).startId).toBe(startId);
});

it('ends a reply at the tokens that the file names, and at those known by their text', () => {
  const keys = tinyBpeKeys({ eot_token_id: 258, eom_token_id: 2 ** 32 - 1 });
  expect(spell(keys, open(keys).endIds)).toBe('<|im_end|> <|tool|> <|eot_id|>');
});

it('ends a reply at </s> only where that is a control token', () => {
  const keys = tinySentencePieceKeys({ eos_token_id: 4 });
  const token_type = (keys['tokenizer.ggml.token_type'] as number[]).with(2, 4);
  expect(open(keys).endIds).toContain(2);
  expect(open(tinySentencePieceKeys({ eos_token_id: 4, token_type })).endIds).not.toContain(2);
});

it("renders the file's template, and keeps a control token in a message as text", () => {
  const template = '{{ bos_token }}{{ messages[0].content }}{{ eos_token }}';
  const keys = { ...tinySentencePieceKeys(), 'tokenizer.chat_template': template };
  const tokenizer = open(keys);
  const ids = tokenizer.encode(tokenizer.render([{ role: 'user', content: 'a<|end|>' }]));
  expect(tokenizer.decode(ids)).toBe('<s> a<|end|></s>');
  expect(
    spell(
      keys,
      ids.filter((id) => id < 5),
    ),
  ).toBe('<s> </s>');
});

it.each([
  ['tokenizer "bert"', tinyBpeKeys({ model: 'bert' })],
  ['pre-tokenizer "falcon"', tinyBpeKeys({ pre: 'falcon' })],
  ['without byte fallback', tinyBpeKeys({ model: 'llama' })],
  ['ggml.model is missing', {}],
  ['ggml.tokens is', tinyBpeKeys({ tokens: [] })],
  ['ggml.tokens is', tinyBpeKeys({ tokens: ['a', 7] })],
  ['ggml.merges is', tinyBpeKeys({ merges: 'a b' })],
  ['ggml.token_type is', tinyBpeKeys({ token_type: [1] })],
  [
    'ggml.token_type is',
    tinyBpeKeys({ tokens: Array(70_000).fill('a'), token_type: Array(70_000).fill(3) }),
  ],
  ['ggml.eos_token_id is', tinyBpeKeys({ eos_token_id: 1.5 })],
  ['ggml.bos_token_id is', tinyBpeKeys({ add_bos_token: true, bos_token_id: 9999 })],
  ['ggml.scores is', tinySentencePieceKeys({ scores: [0] })],
  ['chat_template is', { ...tinyBpeKeys(), 'tokenizer.chat_template': 3 }],
])('refuses a file by its cause: %s (%#)', (cause, keys) => {
  expect(() => ggufTokenizer(keys)).toThrow(
    expect.objectContaining({ code: 'unsupported-model', message: expect.stringContaining(cause) }),
  );
});
