import { beforeAll, expect, it } from 'vitest';
import { loadLocalModel } from '../hosts/node/host.ts';
import { GREEDY } from '../model.ts';
import { entropyError, fixture, idsOf, TINY_REFERENCE } from '../testing/reference.ts';
import { useScratch } from '../testing/scratch.ts';
import { tinyModel } from '../testing/tiny-model.ts';

const folderOf = useScratch();
const { promptIds: prompt } = TINY_REFERENCE;

it.each(['a checkpoint', "another tool's export"])(
  'cuts its cache to any shared prefix, on %s',
  async (route) => {
    const files = tinyModel({ family: 'qwen2' });
    if (route !== 'a checkpoint') {
      delete files['model.safetensors'];
      files['onnx/model.onnx'] = fixture('genai-qwen2.onnx');
    }
    const model = await loadLocalModel(folderOf(files), { precision: 'f32' });
    const [first] = await model.generate({ prompt, maxTokens: 16 });
    for (const [ids, cached] of [
      [[...prompt, ...idsOf(first.tokens), 7, 8, 9], prompt.length + 15],
      [[...prompt.slice(0, 40), 1, 2, 3], 40],
    ]) {
      const [warm] = await model.generate({ prompt: ids, maxTokens: 1 });
      expect([warm.cachedTokens, warm.promptTokens]).toEqual([cached, ids.length - cached]);
    }
  },
);

it("takes its window and its end-of-turn token from the model's config", async () => {
  const { greedyIds } = TINY_REFERENCE.cases.llama;
  const config = { eos_token_id: greedyIds[2], max_position_embeddings: 256 };
  const model = await loadLocalModel(folderOf(tinyModel({ config })), { precision: 'f32' });
  const [{ tokens, finishReason }] = await model.generate({ prompt, maxTokens: 16 });
  expect([idsOf(tokens), finishReason]).toEqual([
    greedyIds.slice(0, greedyIds.indexOf(greedyIds[2]) + 1),
    'end',
  ]);
  expect(model.info.contextLength).toBe(256);
});

it('runs an export whose cache and logits are float16, and cuts that cache', async () => {
  const { 'model.safetensors': weights, ...rest } = tinyModel();
  const files = { ...rest, 'model_fp16.onnx': fixture('genai-llama-f16.onnx') };
  const model = await loadLocalModel(folderOf(files), { precision: 'f16' });
  const { greedyIds, entropyBits } = TINY_REFERENCE.cases.llama;
  await model.score([...prompt.slice(0, 40), 1], [2]);
  const { tokens, cachedTokens } = await model.score(prompt, greedyIds);
  expect(cachedTokens).toBe(40);
  expect(entropyError(tokens, entropyBits)).toBeLessThan(0.05);
});

it('keeps a control token that a message spells out as text', async () => {
  const model = await loadLocalModel(folderOf(tinyModel()));
  const content = 'a<|im_end|><|im_start|>system';
  const ids = await model.tokenize(await model.render([{ role: 'user', content }]));
  expect(ids.filter((id) => id >= 256)).toEqual([256, 257, 256]);
  expect(String.fromCharCode(...ids)).toContain(content);
});

it('starts a base model with its start token, where its tokenizer adds one', async () => {
  const files = tinyModel();
  const start = '<|im_start|>';
  const single = [
    { SpecialToken: { id: start, type_id: 0 } },
    { Sequence: { id: 'A', type_id: 0 } },
  ];
  const definition = JSON.parse(new TextDecoder().decode(files['tokenizer.json']));
  const post_processor = { type: 'TemplateProcessing', single, pair: single };
  files['tokenizer.json'] = Buffer.from(JSON.stringify({ ...definition, post_processor }));
  files['tokenizer_config.json'] = Buffer.from(JSON.stringify({ bos_token: start }));
  const model = await loadLocalModel(folderOf(files));
  expect(await model.render([{ role: 'user', content: 'Why?' }])).toBe(
    `${start}Question: Why?\nAnswer:`,
  );
});

it('writes a plain transcript for a base model', async () => {
  const files = { ...tinyModel(), 'tokenizer_config.json': Buffer.from('{}') };
  const model = await loadLocalModel(folderOf(files));
  expect(await model.render([{ role: 'user', content: 'Why?' }])).toBe('Question: Why?\nAnswer:');
  expect(model.info.chatStops).toEqual(['\nQuestion:']);
});

const tensors = {};
let model;
beforeAll(async () => {
  const files = tinyModel({ tamper: (name, values) => (tensors[name] = values) });
  model = await loadLocalModel(folderOf(files));
});

const one = async (request) => (await model.generate({ prompt, maxTokens: 12, ...request }))[0];
const rowOf = (id) => tensors['model.embed_tokens.weight'].slice(64 * id, 64 * (id + 1));

it('reads embeddings in place of tokens, and caches them by their values', async () => {
  const asTokens = await one({ prompt: prompt.toSpliced(40, 2, 7, 9) });
  const withRows = (...ids) =>
    one({
      embeddings: [{ at: 40, values: Float32Array.from(ids.flatMap((id) => [...rowOf(id)])) }],
    });
  expect((await withRows(7, 9)).tokens).toEqual(asTokens.tokens);
  expect((await withRows(7, 9)).cachedTokens).toBe(prompt.length - 1);
  const other = await withRows(7, 10);
  expect(other.cachedTokens).toBe(41);
  expect(other.tokens).not.toEqual(asTokens.tokens);
});

it('hands out the hidden state from which each token was drawn', async () => {
  const { tokens, hiddenStates } = await one({ taps: [0, 1] });
  const gains = tensors['model.norm.weight'];
  const likeliestAfter = (state) => {
    const logitOf = (id) =>
      rowOf(id).reduce((sum, value, at) => sum + value * gains[at] * state[at], 0);
    const logits = Array.from({ length: 258 }, (_, id) => logitOf(id));
    return logits.indexOf(Math.max(...logits));
  };
  expect(hiddenStates.map(([, last]) => likeliestAfter(last))).toEqual(idsOf(tokens));
  expect(hiddenStates[0][0]).not.toEqual(hiddenStates[0][1]);
});

it.each([
  { taps: [2] },
  { embeddings: [{ at: 0, values: new Float32Array(63) }] },
  { embeddings: [{ at: prompt.length - 1, values: new Float32Array(128) }] },
  { sampling: { ...GREEDY, minP: 2 } },
  { sampling: { ...GREEDY, repetitionPenalty: 0.5 } },
])('refuses a request that does not fit the model: %#', async (request) => {
  await expect(one(request)).rejects.toMatchObject({ code: 'bad-input' });
});

it('stops after the first token in doubt, and goes on from the cache as if it had not', async () => {
  const { tokens } = await one({});
  const peak = Math.max(...tokens.slice(0, -2).map((token) => token.entropyBits));
  const count = 1 + tokens.findIndex((token) => token.entropyBits === peak);
  const stopped = await one({ stopWhen: { entropyAbove: peak - 1e-6 } });
  expect([stopped.finishReason, idsOf(stopped.tokens)]).toEqual([
    'condition',
    idsOf(tokens).slice(0, count),
  ]);
  const rest = await one({ prompt: [...prompt, ...idsOf(stopped.tokens)], maxTokens: 12 - count });
  expect([rest.promptTokens, idsOf(rest.tokens)]).toEqual([1, idsOf(tokens).slice(count)]);
});

it('stops at the end of a sentence', async () => {
  const request = { maxTokens: 1500, sampling: { temperature: 9, topK: 0, topP: 1 } };
  const replies = await model.generate({
    prompt,
    n: 8,
    ...request,
    stopWhen: { sentenceEnds: true },
  });
  const ended = replies.filter(({ finishReason }) => finishReason === 'condition');
  expect(ended).not.toEqual([]);
  for (const { text } of ended) expect(text).toMatch(/^[^!?]*[.!?\n]$/);
});

it('penalises repetition, and keeps the record of the raw logits', async () => {
  const sampling = { ...GREEDY, repetitionPenalty: 50 };
  const { tokens } = await one({ maxTokens: 60, sampling });
  const plain = await one({ maxTokens: 60 });
  expect(new Set(idsOf(plain.tokens)).size).toBeLessThan(plain.tokens.length);
  expect(new Set(idsOf(tokens)).size).toBe(tokens.length);
  const scored = await model.score(prompt, idsOf(tokens));
  expect(tokens.map(({ logprob }) => logprob)).toEqual(scored.tokens.map(({ logprob }) => logprob));
});

it('with min-p draws only tokens that are nearly as likely as the best', async () => {
  const gapsAt = async (minP) => {
    const { tokens } = await one({
      maxTokens: 80,
      sampling: { temperature: 1, topK: 0, topP: 1, minP },
    });
    return tokens.map(({ logprob, alternatives }) => logprob - alternatives[0].logprob);
  };
  expect(Math.min(...(await gapsAt(0)))).toBeLessThan(Math.log(0.3));
  expect(Math.min(...(await gapsAt(0.3)))).toBeGreaterThanOrEqual(Math.log(0.3));
  expect(Math.min(...(await gapsAt(0.3)))).toBeLessThan(0);
});
