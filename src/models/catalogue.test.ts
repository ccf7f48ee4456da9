import { expect, it } from 'vitest';
import { countParameters, readArchitecture } from '../engine/convert/architecture.ts';
import { convertedBytes } from '../engine/convert/convert.ts';
import { chooseRoute } from '../engine/files/route.ts';
import { q8AgreementOf } from './agreement.ts';
import { CATALOGUE, displayName } from './catalogue.ts';
import { MLC_BUILDS } from '../engine/external/webllm/builds.ts';
import { MAX_WASM_BYTES, isHubId, isMlcBuild, specKey } from '../engine/spec.ts';

// From each instruct model's config.json, with the size of its model.safetensors on the hub.
const SMOL = {
  '135M': [576, 1536, 30, 9, 3, 269_060_552],
  '360M': [960, 2560, 32, 15, 5, 723_674_912],
  '1.7B': [2048, 8192, 24, 32, 32, 3_422_777_952],
};
const TOKENIZER_BYTES = 2_104_556;

const all = CATALOGUE.flatMap((model) => model.variants.map((variant) => ({ model, ...variant })));
const expectWithin = (share: number, found: number, expected: number) =>
  expect(Math.abs(found / expected - 1)).toBeLessThan(share);

it('sizes each checkpoint, and refuses it on WASM, as the installer does', async () => {
  const checkpoints = all.filter(({ spec }) => spec.id.startsWith('HuggingFaceTB/'));
  expect(checkpoints).toHaveLength(15);
  for (const { model, spec, downloadBytes, storedBytes } of checkpoints) {
    const [hidden, inner, layers, heads, kvHeads, fileBytes] = SMOL[model.name.split(' ')[1]];
    const config = {
      model_type: 'llama',
      vocab_size: 49_152,
      hidden_size: hidden,
      intermediate_size: inner,
      num_hidden_layers: layers,
      num_attention_heads: heads,
      num_key_value_heads: kvHeads,
      tie_word_embeddings: true,
    };
    const shape = readArchitecture(config);
    expectWithin(0.001, model.parameters, countParameters(shape));
    expectWithin(0.001, downloadBytes, fileBytes + TOKENIZER_BYTES);
    expectWithin(0.001, storedBytes, convertedBytes(shape, spec.precision));

    const repository = { size: async (file) => (file === 'model.safetensors' ? fileBytes : null) };
    const route = await chooseRoute(repository, config, spec).catch(() => null);
    expect(route !== null).toBe(spec.device === 'webgpu' || storedBytes <= MAX_WASM_BYTES);
  }
});

it('offers 8-bit weights only where they were measured to keep 97% of top tokens', () => {
  const rounded = all.filter(({ spec }) => spec.precision === 'q8');
  expect(rounded).toHaveLength(3);
  for (const { spec } of rounded) {
    expect(q8AgreementOf(spec.id, 'browser').sameTop).toBeGreaterThanOrEqual(0.97);
  }
});

it('sizes each export near its 4-bit weights and its unquantised table', () => {
  const exports = all.filter(({ spec }) => spec.id.startsWith('onnx-community/'));
  expect(exports).toHaveLength(3);
  for (const { model, spec, downloadBytes, tableBytes } of exports) {
    // A block of 32 weights has one scale.
    const bits = 4 + (spec.precision === 'q4f16' ? 16 : 32) / 32;
    expectWithin(0.12, downloadBytes, (model.parameters * bits) / 8 + tableBytes);
  }
});

// The engine's own tests hold these builds against WebLLM's package.
it("has every one of WebLLM's builds, with its figures", () => {
  const listed = all.filter(({ spec }) => isMlcBuild(spec.id));
  expect(listed).toHaveLength(MLC_BUILDS.length);
  for (const { id, precision, vramBytes, downloadBytes, parameters, licence } of MLC_BUILDS) {
    const found = listed.find(({ spec }) => spec.id === id);
    expect(found).toMatchObject({ spec: { precision }, memoryBytes: vramBytes, downloadBytes });
    expect(found.model.licence).toBe(licence);
    expectWithin(0.01, found.model.parameters, parameters);
    expect(found.tableBytes).toBeLessThan(vramBytes / 2);
  }
});

it('lists each variant once, and tells models apart by name', () => {
  expect(new Set(all.map(({ spec }) => specKey(spec))).size).toBe(all.length);
  const ids = [...new Set(all.map(({ spec }) => spec.id))];
  expect(ids.filter((id) => !isHubId(id))).toEqual([]);
  expect(new Set(ids.map(displayName)).size).toBe(ids.length);
  expect(['folder:my tune', 'any/model', 'C:\\models\\own\\'].map(displayName)).toEqual([
    'my tune',
    'model',
    'own',
  ]);
});
