import { afterEach, beforeEach, expect, it } from 'vitest';
import { DiskFolder } from '../../../cli/disk-folder.ts';
import { loadNativeModel } from '../../../cli/native-model.ts';
import { startMockHub } from '../testing/mock-hub.ts';
import { fixture, idsOf, TINY_REFERENCE } from '../testing/reference.ts';
import { useScratch } from '../testing/scratch.ts';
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
  const loaded = await loadNativeModel({ model, precision: 'f32', onProgress });
  const [{ tokens }] = await loaded.generate({ prompt: TINY_REFERENCE.promptIds, maxTokens: 16 });
  expect(idsOf(tokens)).toEqual(TINY_REFERENCE.cases[family].greedyIds);
}

it('downloads and converts with progress, then needs neither again', async () => {
  const phases = new Map();
  const note = ({ phase, done, total }) => phases.set(phase, total > 0 && done === total);
  await expectAnswersAs('qwen3', 'tiny/qwen3', note);
  expect(Object.fromEntries(phases)).toMatchObject({ downloading: true, converting: true });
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
  ['model-q4_k_m.gguf', /model-q4_k_m.gguf is a GGUF file/],
  ['pytorch_model.bin', /pytorch_model.bin is a PyTorch pickle.*safetensors/],
])('says what %s is, by itself or in a folder', async (name, message) => {
  const folder = folderOf({ 'training_args.bin': new Uint8Array(1), [name]: new Uint8Array(1) });
  await expect(loadNativeModel({ model: folder })).rejects.toThrow(message);
  await expect(loadNativeModel({ model: `${folder}/${name}` })).rejects.toThrow(message);
});

it.each([
  ['tiny/nothing', /refused tiny\/nothing.*does not exist/],
  ['tiny/mamba', /model_type is "mamba"/],
  ['smollm', /not a model id/],
  ['./nowhere', /no folder/],
])('refuses %s before downloading weights', async (model, message) => {
  await expect(loadNativeModel({ model })).rejects.toThrow(message);
  expect(hub.downloads).toEqual([]);
});

it('converts a folder again when its weights change', async () => {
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
