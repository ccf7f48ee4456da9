import { expect, it } from 'vitest';
import { loadNativeModel } from '../hosts/node/host.ts';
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
    const model = await loadNativeModel({ model: folderOf(files), precision: 'f32' });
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
  const model = await loadNativeModel({ model: folderOf(tinyModel({ config })), precision: 'f32' });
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
  const model = await loadNativeModel({ model: folderOf(files), precision: 'f16' });
  const { greedyIds, entropyBits } = TINY_REFERENCE.cases.llama;
  await model.score([...prompt.slice(0, 40), 1], [2]);
  const { tokens, cachedTokens } = await model.score(prompt, greedyIds);
  expect(cachedTokens).toBe(40);
  expect(entropyError(tokens, entropyBits)).toBeLessThan(0.05);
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
