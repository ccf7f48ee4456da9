import { describe, expect, it } from 'vitest';
import { loadNativeModel } from '../../../cli/native-model.ts';
import { textOf } from '../../../src/reflection/model.ts';
import { entropyError, fixture, idsOf, TINY_REFERENCE } from './testing/reference.ts';
import { useScratch } from './testing/scratch.ts';
import { tinyModel } from './testing/tiny-model.ts';

const folderOf = useScratch();
const { promptIds: prompt } = TINY_REFERENCE;
const expected = TINY_REFERENCE.cases.qwen2;
const HOT = { temperature: 1, topK: 0, topP: 1 };

function filesOf(route, config) {
  const { 'model.safetensors': weights, ...rest } = tinyModel({ family: 'qwen2', config });
  return route === 'a checkpoint'
    ? { ...rest, 'model.safetensors': weights }
    : { ...rest, 'onnx/model.onnx': fixture('genai-qwen2.onnx') };
}

describe.each(['a checkpoint', "another tool's export"])('the engine on %s', (route) => {
  async function load(config = {}) {
    const model = await loadNativeModel({
      model: folderOf(filesOf(route, config)),
      precision: 'f32',
    });
    const one = async (request = {}, onToken?, signal?) =>
      (await model.generate({ prompt, maxTokens: 16, ...request }, onToken, signal))[0];
    return { model, one };
  }

  it('matches PyTorch, and streams the tokens that it returns', async () => {
    const streamed = [];
    const result = await (await load()).one({}, (token) => streamed.push(token));
    expect(idsOf(result.tokens)).toEqual(expected.greedyIds);
    expect(entropyError(result.tokens, expected.entropyBits)).toBeLessThan(0.001);
    expect(streamed).toEqual(result.tokens);
    expect(result).toMatchObject({ text: textOf(streamed), finishReason: 'token-limit' });
  });

  it('scores supplied tokens as it would have written them, across prefill chunks', async () => {
    const { model, one } = await load({ eos_token_id: 0 });
    const written = await one({ maxTokens: 200, sampling: HOT, seed: 2 });
    const scored = await (await load()).model.score(prompt, idsOf(written.tokens));
    const bits = written.tokens.map((token) => token.entropyBits);
    expect(entropyError(scored.tokens, bits)).toBeLessThan(0.001);
    expect(scored.tokens.at(-1).logprob).toBeCloseTo(written.tokens.at(-1).logprob, 3);
    const long = await model.score([1], [...prompt, ...prompt, ...prompt]);
    expect(long.tokens).toHaveLength(3 * prompt.length);
  });

  it('reuses any shared prefix, with the result of a cold cache', async () => {
    const { one } = await load();
    const first = await one();
    const longer = [...prompt, ...idsOf(first.tokens), 7, 8, 9];
    const fork = [...prompt.slice(0, 40), 1, 2, 3];
    for (const [ids, cached] of [
      [longer, prompt.length + 15],
      [fork, 40],
    ]) {
      const [warm, cold] = [await one({ prompt: ids }), await (await load()).one({ prompt: ids })];
      expect([warm.cachedTokens, warm.promptTokens]).toEqual([cached, ids.length - cached]);
      expect(cold.cachedTokens).toBe(0);
      expect(idsOf(warm.tokens)).toEqual(idsOf(cold.tokens));
    }
  });

  it('gives each of many overlapping calls what it gives it alone', async () => {
    const requests = Array.from({ length: 20 }, (_, at) => ({
      prompt: prompt.slice(at, at + 1 + ((at * 13) % 60)),
      maxTokens: 3 + ((at * 29) % 90),
      sampling: HOT,
      seed: at,
    }));
    const { one } = await load();
    const together = await Promise.all(requests.map((request) => one(request)));
    const alone = await load();
    for (const [at, request] of requests.entries()) {
      expect(idsOf(together[at].tokens)).toEqual(idsOf((await alone.one(request)).tokens));
    }
  });

  it('takes in a call that arrives in the middle of a pass', async () => {
    const { one } = await load();
    const calls = [];
    for (let turn = 0; turn < 60; turn++) {
      if (turn % 5 === 0) calls.push(one({ background: true }));
      await new Promise((resolve) => setImmediate(resolve));
    }
    for (const { tokens } of await Promise.all(calls))
      expect(idsOf(tokens)).toEqual(expected.greedyIds);
  });

  it('samples by the seed, and no setting changes the entropy', async () => {
    const { model, one } = await load();
    const samples = await model.generate({ prompt, maxTokens: 8, sampling: HOT, seed: 5, n: 3 });
    expect(new Set(samples.map(({ tokens }) => idsOf(tokens).join())).size).toBe(3);
    const again = await one({ maxTokens: 8, sampling: HOT, seed: 5 });
    expect(idsOf(again.tokens)).toEqual(idsOf(samples[0].tokens));
    for (const sampling of [HOT, { temperature: 0.1, topK: 2, topP: 0.3 }]) {
      const { tokens } = await one({ sampling });
      expect(tokens[0].entropyBits).toBeCloseTo(expected.entropyBits[0], 3);
    }
  });

  it('ends at the end-of-turn token, or before a stop string', async () => {
    const ended = await (await load({ eos_token_id: expected.greedyIds[2] })).one();
    expect(idsOf(ended.tokens)).toEqual(expected.greedyIds.slice(0, 3));
    expect([ended.finishReason, ended.tokens[2].text]).toEqual(['end', '']);
    const { one } = await load();
    const { text } = await one();
    const stop = text.slice(5, 7);
    expect(await one({ stop: [stop] })).toMatchObject({
      text: text.split(stop)[0],
      finishReason: 'stop-string',
    });
  });

  it('stops within a step, at any point, and is as good as new afterwards', async () => {
    const { one } = await load();
    const early = await one({}, undefined, AbortSignal.abort());
    expect(early).toMatchObject({ finishReason: 'stopped', tokens: [], promptTokens: 0 });

    const inPrefill = new AbortController();
    const long = one({ prompt: Array(1500).fill(5) }, undefined, inPrefill.signal);
    setImmediate(() => inPrefill.abort());
    expect((await long).promptTokens).toBeLessThan(300);

    const inDecode = new AbortController();
    const cut = await one({}, () => inDecode.abort(), inDecode.signal);
    expect(cut.finishReason).toBe('stopped');
    expect(cut.tokens.length).toBeLessThan(5);
    expect(idsOf((await one()).tokens)).toEqual(expected.greedyIds);
  });

  it('fills the context window and refuses a prompt past it', async () => {
    const { one } = await load({ max_position_embeddings: 64 });
    const last = await one({ prompt: prompt.slice(0, 63) });
    expect([last.finishReason, last.tokens.length]).toEqual(['context-full', 1]);
    for (const past of [prompt.slice(0, 64), prompt.slice(0, 65), 'x'.repeat(1e7)]) {
      await expect(one({ prompt: past })).rejects.toMatchObject({ code: 'context-overflow' });
    }
  });

  it("lets a person's request go ahead of background work, which resumes unharmed", async () => {
    const { model, one } = await load();
    const order = [];
    let urgent;
    const background = one({ background: true }, () => {
      urgent ??= one({ prompt: [1, 2] }).then(() => order.push('urgent'));
    });
    expect(idsOf((await background).tokens)).toEqual(expected.greedyIds);
    expect(order).toEqual(['urgent']);

    model.scheduler.holdBackground(true);
    const held = one({ background: true, maxTokens: 1 }).then(() => order.push('held'));
    await one();
    expect(order).toEqual(['urgent']);
    model.scheduler.holdBackground(false);
    await held;
  });
});

it('runs an export whose cache and logits are float16, and cuts that cache', async () => {
  const { 'model.safetensors': weights, ...rest } = tinyModel();
  const files = { ...rest, 'model_fp16.onnx': fixture('genai-llama-f16.onnx') };
  const model = await loadNativeModel({ model: folderOf(files), precision: 'f16' });
  const { greedyIds, entropyBits } = TINY_REFERENCE.cases.llama;
  await model.score([...prompt.slice(0, 40), 1], [2]);
  const { tokens, cachedTokens } = await model.score(prompt, greedyIds);
  expect(cachedTokens).toBe(40);
  expect(entropyError(tokens, entropyBits)).toBeLessThan(0.05);
});

it('fails on NaN logits with a plain message', async () => {
  const tamper = (name, values) => name === 'model.norm.weight' && values.fill(NaN);
  const model = await loadNativeModel({ model: folderOf(tinyModel({ tamper })), precision: 'f32' });
  await expect(model.generate({ prompt, maxTokens: 4 })).rejects.toMatchObject({
    code: 'bad-logits',
  });
});

it('keeps a control token that a message spells out as text', async () => {
  const model = await loadNativeModel({ model: folderOf(tinyModel()) });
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
  const model = await loadNativeModel({ model: folderOf(files) });
  expect(await model.render([{ role: 'user', content: 'Why?' }])).toBe(
    `${start}Question: Why?\nAnswer:`,
  );
});

it('writes a plain transcript for a base model', async () => {
  const files = { ...tinyModel(), 'tokenizer_config.json': Buffer.from('{}') };
  const model = await loadNativeModel({ model: folderOf(files) });
  expect(await model.render([{ role: 'user', content: 'Why?' }])).toBe('Question: Why?\nAnswer:');
  expect(model.info.chatStops).toEqual(['\nQuestion:']);
});
