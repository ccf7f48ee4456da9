import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { DiskFolder } from '../hosts/node/disk-folder.ts';
import { loadLocalModel } from '../hosts/node/host.ts';
import { startMockHub } from '../testing/mock-hub.ts';
import { fixture, idsOf, TINY_REFERENCE } from '../testing/reference.ts';
import { useScratch } from '../testing/scratch.ts';
import { changedGguf, splitGguf, tinyGguf } from '../testing/tiny-gguf.ts';
import { tinyModel, writeFiles } from '../testing/tiny-model.ts';
import { localRepository } from './repository.ts';
import { chooseRoute } from './route.ts';

const folderOf = useScratch();
let hub;

beforeEach(async () => {
  hub = await startMockHub();
  process.env.HF_ENDPOINT = hub.url;
  process.env.SECOND_THOUGHT_CACHE = folderOf();
});
afterEach(() => hub.close());

async function expectAnswersAs(family, model, onProgress?) {
  const loaded = await loadLocalModel(model, { precision: 'f32', onProgress });
  const [{ tokens }] = await loaded.generate({ prompt: TINY_REFERENCE.promptIds, maxTokens: 16 });
  expect(idsOf(tokens)).toEqual(TINY_REFERENCE.cases[family].greedyIds);
}

it('downloads with progress, and then needs no network', async () => {
  const phases = new Map();
  const note = ({ phase, done, total }) => phases.set(phase, total > 0 && done === total);
  await expectAnswersAs('qwen3', 'tiny/qwen3', note);
  expect(Object.fromEntries(phases)).toMatchObject({ downloading: true });
  await hub.close();
  phases.clear();
  await expectAnswersAs('qwen3', 'tiny/qwen3', note);
  expect([...phases.keys()]).toEqual(['starting']);
});

it('loads a ready export from a pinned revision', async () => {
  const { 'model.safetensors': weights, ...rest } = tinyModel({ family: 'qwen2' });
  hub.repositories['tiny/export'] = { ...rest, 'onnx/model.onnx': fixture('genai-qwen2.onnx') };
  await expectAnswersAs('qwen2', 'tiny/export@refs/pr/1');
  expect(hub.requests).toContain('GET /tiny/export/resolve/refs%2Fpr%2F1/onnx/model.onnx');
});

it.each([
  ['model-q4_k_m.gguf', /model-q4_k_m.gguf is not a GGUF file/],
  ['pytorch_model.bin', /pytorch_model.bin is a PyTorch pickle.*safetensors/],
])('says what %s is, by itself or in a folder', async (name, message) => {
  const folder = folderOf({ 'training_args.bin': new Uint8Array(1), [name]: new Uint8Array(1) });
  await expect(loadLocalModel(folder)).rejects.toThrow(message);
  await expect(loadLocalModel(`${folder}/${name}`)).rejects.toThrow(message);
});

it.each([
  ['tiny/nothing', /refused tiny\/nothing.*does not exist/],
  ['tiny/mamba', /model_type is "mamba"/],
  ['tiny/llama-GGUF:Q5_K_M', /no GGUF file for Q5_K_M.*llama-Q4_K_M.gguf, llama-Q8_0.gguf/],
  ['tiny/nothing:Q4_K_M', /refused tiny\/nothing/],
  ['lost.gguf', /no folder or file/],
  ['smollm', /not a model id/],
  ['./nowhere', /no folder/],
])('refuses %s before downloading weights', async (model, message) => {
  await expect(loadLocalModel(model)).rejects.toThrow(message);
  expect(hub.downloads).toEqual([]);
});

it('reads a folder again when its weights change', async () => {
  const folder = folderOf(tinyModel());
  await expectAnswersAs('llama', folder);
  await expectAnswersAs('qwen2', writeFiles(folder, tinyModel({ family: 'qwen2' })));
});

it.each([
  [{}, 'f32'],
  [{ vocab_size: 2 ** 21, hidden_size: 256 }, 'q8'],
])('in Node, only a model that is large enough runs at 8 bits unasked', async (size, precision) => {
  const files = tinyModel();
  const config = { ...JSON.parse(new TextDecoder().decode(files['config.json'])), ...size };
  const repository = localRepository(new DiskFolder(folderOf(files)));
  const wish = { device: 'cpu', precision: null, shaderF16: false };
  expect(await chooseRoute(repository, config, wish)).toMatchObject({ precision });
});

describe('a GGUF file', () => {
  it.each([
    ['tiny/llama-GGUF:Q4_K_M', 'llama'],
    ['hf.co/tiny/llama-GGUF:q8_0', 'qwen2'],
    ['tiny/llama-GGUF:llama-Q8_0.gguf@main', 'qwen2'],
    ['https://huggingface.co/tiny/llama-GGUF/blob/main/llama-Q8_0.gguf', 'qwen2'],
  ])('comes from the hub as %s, and then needs no network', async (model, family) => {
    await expectAnswersAs(`family-${family}`, model);
    await hub.close();
    await expectAnswersAs(`family-${family}`, model);
  });

  it('is the 4-bit one where no tag is given, and is found on a mirror that lists nothing', async () => {
    expect((await loadLocalModel('tiny/llama-GGUF')).info.parameters).toBe(
      (await loadLocalModel(folderOf({ 'a.gguf': tinyGguf('llama') }))).info.parameters,
    );
    hub.listsFiles = false;
    await expectAnswersAs('family-qwen2', 'tiny/llama-GGUF:Q8_0');
  });

  it('is read where it lies, with or without an extension, and again when it changes', async () => {
    const blob = join(folderOf({ 'sha256-0a1b': tinyGguf('phi3') }), 'sha256-0a1b');
    await expectAnswersAs('family-phi3', blob);
    writeFileSync(blob, tinyGguf('granite'));
    await expectAnswersAs('family-granite', blob);
  });

  it('may be split, here or on the hub, and is named by any part', async () => {
    const parts = await splitGguf('smollm3', 'm-Q6_K', 3);
    await expectAnswersAs('family-smollm3', join(folderOf(parts), Object.keys(parts)[1]));
    hub.repositories['tiny/split'] = Object.fromEntries(
      Object.entries(parts).map(([name, bytes]) => [`Q6_K/${name}`, bytes]),
    );
    await expectAnswersAs('family-smollm3', 'tiny/split:Q6_K');
  });

  it('brings its template, its end token and its sampling', async () => {
    const { greedyIds } = TINY_REFERENCE.cases['family-llama'];
    const keys = { 'tokenizer.ggml.eot_token_id': greedyIds[0], 'general.sampling.temp': 0.6 };
    const model = await loadLocalModel(folderOf({ 'm.gguf': await changedGguf('llama', keys) }));
    expect(await model.render([{ role: 'user', content: 'Hi' }])).toContain('<|im_start|>user\nHi');
    const [reply] = await model.generate({ prompt: TINY_REFERENCE.promptIds, maxTokens: 5 });
    expect([reply.finishReason, model.info.sampling.temperature]).toEqual(['end', 0.6]);
  });

  it('is refused by its header, and nothing of it is kept', async () => {
    const file = await changedGguf('llama', { 'general.architecture': 'mamba' });
    hub.repositories['tiny/other'] = { 'm-Q4_0.gguf': file };
    await expect(loadLocalModel('tiny/other:Q4_0')).rejects.toThrow(/architecture mamba/);
    expect(readdirSync(process.env.SECOND_THOUGHT_CACHE)).toEqual([]);
  });

  it('must be named where a folder has several', async () => {
    const folder = folderOf({ 'a.gguf': tinyGguf(), 'b.gguf': tinyGguf() });
    await expect(loadLocalModel(folder)).rejects.toThrow(/several.*a.gguf, b.gguf/);
  });
});

describe('damage in storage', () => {
  function flip(pattern, share) {
    const cache = process.env.SECOND_THOUGHT_CACHE;
    const path = join(
      cache,
      readdirSync(cache, { recursive: true }).find((name) => pattern.test(name)),
    );
    const bytes = readFileSync(path);
    bytes[Math.floor(share * bytes.length)] ^= 0x40;
    writeFileSync(path, bytes);
  }
  const answer = async ({ model: name, precision }) => {
    const model = await loadLocalModel(name, { precision });
    return (await model.generate({ prompt: TINY_REFERENCE.promptIds, maxTokens: 4 }))[0].tokens;
  };

  it.each([
    ['tiny/llama', 'f32', /model.safetensors$/],
    ['tiny/llama', 'f32', /tokenizer.json$/],
    ['tiny/llama', 'q4', /quantised-0$/],
    ['tiny/llama-GGUF:Q4_K_M', null, /\.gguf$/],
    ['tiny/export', 'f32', /model.onnx$/],
  ])('is found before %s at %s answers, and mended: %s', async (model, precision, file) => {
    const { 'model.safetensors': weights, ...rest } = tinyModel({ family: 'qwen2' });
    hub.repositories['tiny/export'] = { ...rest, 'onnx/model.onnx': fixture('genai-qwen2.onnx') };
    const sound = await answer({ model, precision });
    for (const share of [0, 0.7]) {
      flip(file, share);
      expect(await answer({ model, precision })).toEqual(sound);
    }
  });

  it('is named where the hub cannot be reached, and mended once it can', async () => {
    const sound = await answer({ model: 'tiny/llama' });
    flip(/model.safetensors$/, 0.5);
    await hub.close();
    for (let attempt = 0; attempt < 2; attempt++) {
      await expect(answer({ model: 'tiny/llama' })).rejects.toThrow(
        /damaged \(model.safetensors\).*could not be reached/,
      );
    }
    hub = await startMockHub();
    process.env.HF_ENDPOINT = hub.url;
    expect(await answer({ model: 'tiny/llama' })).toEqual(sound);
  });
});
