import { describe, expect, it } from 'vitest';
import { loadNativeModel } from '../../../cli/native-model.ts';
import { PYTORCH_CASES } from '../testing/pytorch-cases.ts';
import { entropyError, idsOf, TINY_REFERENCE } from '../testing/reference.ts';
import { useScratch } from '../testing/scratch.ts';
import { tinyModel } from '../testing/tiny-model.ts';

const folderOf = useScratch();
const load = (files, precision = 'f32') => loadNativeModel({ model: folderOf(files), precision });

describe('a converted checkpoint', () => {
  it.each([
    ...Object.entries(PYTORCH_CASES),
    ['qwen2', { family: 'qwen2', dtype: 'F16' }],
    ['qwen3', { family: 'qwen3', dtype: 'F32', shards: 3 }],
  ])('matches PyTorch: %s %j', async (name, options) => {
    const { greedyIds, entropyBits } = TINY_REFERENCE.cases[name];
    const model = await load(tinyModel(options));
    const { tokens } = await model.score(TINY_REFERENCE.promptIds, greedyIds);
    expect(idsOf(tokens.map((token) => token.alternatives[0]))).toEqual(greedyIds);
    expect(entropyError(tokens, entropyBits)).toBeLessThan(0.001);
  });

  it('stays near PyTorch at 8 bits, where a row is not a whole number of blocks', async () => {
    const { greedyIds, entropyBits } = TINY_REFERENCE.cases.qwen3;
    const model = await load(tinyModel({ family: 'qwen3' }), 'q8');
    const { tokens } = await model.score(TINY_REFERENCE.promptIds, greedyIds);
    expect(entropyError(tokens, entropyBits)).toBeLessThan(0.15);
  });
});

describe('what the graph would get wrong is refused by name', () => {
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
