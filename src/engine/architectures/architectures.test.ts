import { describe, expect, it } from 'vitest';
import { loadLocalModel } from '../hosts/node/host.ts';
import { ReferenceBackend } from '../backends/reference.ts';
import { FAMILY_CASES, PYTORCH_CASES } from '../testing/pytorch-cases.ts';
import { entropyError, idsOf, TINY_REFERENCE } from '../testing/reference.ts';
import { useScratch } from '../testing/scratch.ts';
import { tinyGguf } from '../testing/tiny-gguf.ts';
import { tinyModel } from '../testing/tiny-model.ts';

const folderOf = useScratch();
const load = (files, precision = 'f32', createBackend?) =>
  loadLocalModel(folderOf(files), { precision, createBackend });

async function errorAgainstPyTorch(model, name, mayDiffer = false) {
  const { greedyIds, entropyBits } = TINY_REFERENCE.cases[name];
  const { tokens } = await model.score(TINY_REFERENCE.promptIds, greedyIds);
  await model.dispose();
  if (!mayDiffer) expect(idsOf(tokens.map((token) => token.alternatives[0]))).toEqual(greedyIds);
  return entropyError(tokens, entropyBits);
}

// The browser tests do the same on WebGPU.
describe.each([
  ['WASM', undefined],
  ['the reference', async (plan) => new ReferenceBackend(plan)],
])('on %s', (_, createBackend) => {
  it.each([
    ...Object.entries(PYTORCH_CASES),
    ['qwen2', { family: 'qwen2', dtype: 'F16' }],
    ['qwen3', { family: 'qwen3', dtype: 'F32', shards: 3 }],
  ])('a checkpoint matches PyTorch: %s', async (name, options) => {
    const model = await load(tinyModel(options), 'f32', createBackend);
    expect(await errorAgainstPyTorch(model, name)).toBeLessThan(0.001);
  });

  it.each(Object.keys(FAMILY_CASES))("llama.cpp's conversion matches PyTorch: %s", async (name) => {
    const model = await load({ 'tiny.gguf': tinyGguf(name) }, 'f32', createBackend);
    expect(await errorAgainstPyTorch(model, `family-${name}`)).toBeLessThan(0.001);
  });
});

it('runs the text model of a Gemma 3 checkpoint that also sees pictures', async () => {
  const files = tinyModel({ ...FAMILY_CASES.gemma3, prefix: 'language_model.' });
  const text_config = JSON.parse(Buffer.from(files['config.json']).toString());
  files['config.json'] = Buffer.from(JSON.stringify({ model_type: 'gemma3', text_config }));
  expect(await errorAgainstPyTorch(await load(files), 'family-gemma3')).toBeLessThan(0.001);
});

it("keeps a model with two sets of rotary factors within the first set's window", async () => {
  for (const files of [tinyModel(FAMILY_CASES.phi3), { 'tiny.gguf': tinyGguf('phi3') }]) {
    expect((await load(files)).info.contextLength).toBe(512);
  }
});

it.each([
  ['q8', 0.2],
  ['q4', 0.8],
])('stays near PyTorch at %s, where some rows are not whole blocks', async (precision, limit) => {
  const model = await load(tinyModel({ family: 'qwen3' }), precision);
  const error = await errorAgainstPyTorch(model, 'qwen3', true);
  expect([model.info.precision, error > 0.001, error < limit]).toEqual([precision, true, true]);
});

describe('what would be computed wrongly is refused by name', () => {
  it.each([
    [{ model_type: 'mamba' }, /model_type is "mamba"/],
    [{ architectures: ['LlamaForSequenceClassification'] }, /LlamaForSequenceClassification/],
    [{ hidden_act: 'gelu' }, /hidden_act is "gelu"/],
    [{ rope_scaling: { type: 'yarn', factor: 4 } }, /rope_scaling is "yarn"/],
    [{ rope_parameters: { rope_type: 'dynamic' } }, /"dynamic"/],
    [{ rope_parameters: { partial_rotary_factor: 0.5 } }, /partial_rotary_factor/],
    [{ use_sliding_window: true }, /use_sliding_window/],
    [{ layer_types: ['sliding_attention'] }, /layer_types/],
    [{ quantization_config: { bits: 4 } }, /quantization_config/],
    [{ final_logit_softcapping: 30 }, /final_logit_softcapping is 30/],
    [{ num_local_experts: 8 }, /num_local_experts/],
    [{ rms_norm_eps: 'small' }, /rms_norm_eps is "small"/],
  ])('%j', async (config, message) => {
    await expect(load(tinyModel({ config }))).rejects.toThrow(message);
  });

  it.each([
    [{ num_hidden_layers: 3 }, /no tensor model.layers.2/],
    [{ num_hidden_layers: 1 }, /has a tensor model.layers.1/],
    [{ intermediate_size: 96 }, /gate_proj.weight is \[112,64\]/],
    [{ tie_word_embeddings: false }, /no tensor lm_head/],
  ])('weights that do not fit %j', async (config, message) => {
    const files = { ...tinyModel(), 'config.json': tinyModel({ config })['config.json'] };
    await expect(load(files)).rejects.toThrow(message);
  });
});

it.each([
  ['model.safetensors', (bytes) => bytes.subarray(0, bytes.length - 9), /ends before/],
  ['model.safetensors', () => Buffer.from('version https://git-lfs.github.com/spec/v1'), /pointer/],
  ['config.json', (bytes) => bytes.subarray(5), /config.json is damaged/],
  ['tokenizer.json', () => Buffer.from('{}'), /tokenizer.json is damaged/],
])('a damaged %s is named', async (name, damage, message) => {
  const files = tinyModel();
  await expect(load({ ...files, [name]: damage(files[name]) })).rejects.toThrow(message);
});
