import { expect, it } from 'vitest';
import { countParameters } from './architectures/config.ts';
import { readArchitecture } from './architectures/families.ts';
import { displayName, findListed, LISTINGS, memoryFor } from './catalogue.ts';
import { MLC_BUILDS } from './external/webllm/builds.ts';
import { isHubId, isMlcBuild, MAX_WASM_BYTES, specKey, splitTag } from './spec.ts';

// From each model's config.json, with the size of its weights and tokenizer on the hub.
const SMOL = {
  '135M': [49_152, 576, 1536, 30, 9, 3, 271_165_108],
  '360M': [49_152, 960, 2560, 32, 15, 5, 725_779_468],
  '1.7B': [49_152, 2048, 8192, 24, 32, 32, 3_424_882_508],
  '3B': [128_256, 2048, 11_008, 36, 16, 4, 6_167_443_827],
};

const all = LISTINGS.map(({ model, variant }) => ({ model, ...variant }));
const expectWithin = (share: number, found: number, expected: number) =>
  expect(Math.abs(found / expected - 1)).toBeLessThan(share);

it('sizes each SmolLM checkpoint and its cache by its config', () => {
  const checkpoints = all.filter(
    ({ spec, source }) => source === 'checkpoint' && spec.id.startsWith('HuggingFaceTB/'),
  );
  expect(checkpoints).toHaveLength(28);
  for (const { model, precision, downloadBytes, storedBytes, memoryBytes } of checkpoints) {
    const [vocabulary, hidden, inner, layers, heads, kvHeads, bytes] =
      SMOL[model.name.split(' ')[1]];
    const shape = readArchitecture({
      model_type: 'llama',
      vocab_size: vocabulary,
      hidden_size: hidden,
      intermediate_size: inner,
      num_hidden_layers: layers,
      num_attention_heads: heads,
      num_key_value_heads: kvHeads,
      tie_word_embeddings: true,
    });
    expectWithin(0.001, model.parameters, countParameters(shape));
    expectWithin(0.001, downloadBytes, bytes);
    const cache = 2 * layers * kvHeads * shape.headSize * (precision === 'f32' ? 4 : 2);
    expect(memoryBytes).toBe(memoryFor(storedBytes, cache));
  }
});

it('sizes each GGUF file near five bits a weight, and lists nothing too large for a tab', () => {
  for (const { model, source, spec, storedBytes } of all) {
    if (source === 'gguf') expectWithin(0.2, (8 * storedBytes) / model.parameters, 5.5);
    if (spec.device === 'wasm') expect(storedBytes).toBeLessThan(MAX_WASM_BYTES);
  }
});

it('still lists what the first release offered on our engine', () => {
  for (const size of ['135M', '360M', '1.7B']) {
    for (const device of ['wasm', 'webgpu']) {
      for (const precision of ['f32', 'q8']) {
        const id = `HuggingFaceTB/SmolLM2-${size}-Instruct`;
        const listed = findListed({ id, revision: 'main', device, precision });
        expect(listed.model.name).toBe(`SmolLM2 ${size}`);
      }
    }
  }
});

it('sizes each export near its 4-bit weights and its unquantised table', () => {
  const exports = all.filter(({ source }) => source === 'export');
  expect(exports).toHaveLength(2);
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

it('lists each variant once, by a sound id', () => {
  expect(new Set(all.map(({ spec }) => specKey(spec))).size).toBe(all.length);
  expect(all.filter(({ spec }) => !isHubId(splitTag(spec.id)[0]))).toEqual([]);
});

it.each([
  ['ggml-org/SmolLM3-3B-GGUF:Q4_K_M', 'SmolLM3 3B'],
  ['ggml-org/SmolLM3-3B-GGUF:Q8_0', 'SmolLM3-3B Q8_0'],
  ['any/repo:Q6_K/big-Q6_K-00001-of-00002.gguf', 'big-Q6_K'],
  ['onnx-community/Qwen3-0.6B-ONNX', 'Qwen3 0.6B (ONNX)'],
  ['mlc-ai/Qwen3-0.6B-q4f32_1-MLC', 'Qwen3 0.6B (WebLLM q4)'],
  ['folder:my tune', 'my tune'],
  ['any/model', 'model'],
  ['C:\\models\\own\\', 'own'],
])('names %s as %s', (id, name) => {
  expect(displayName(id)).toBe(name);
});
