import { expect, test } from '@playwright/test';
import { preview, type PreviewServer } from 'vite';
import type { BackendCase } from '../src/engine/backends/webgpu/testing/backend-checks.ts';
import { FORMATS, type FormatName } from '../src/engine/weights/formats.ts';
import { ISOLATION_HEADERS } from '../src/engine/hosts/headers.ts';
import { buildKernelsPage } from './support/engine-page.ts';

let server: PreviewServer;
test.beforeAll(async () => {
  server = await preview({
    configFile: false,
    build: { outDir: await buildKernelsPage() },
    preview: { host: '127.0.0.1', port: 0, headers: ISOLATION_HEADERS },
  });
});
test.afterAll(() => server.close());
test.beforeEach(({ page }) => page.goto(`${server.resolvedUrls!.local[0]}kernels.html`));

const WIDE = { hidden_size: 256, intermediate_size: 768, head_dim: 64, vocab_size: 301 };
const CASES: Record<string, BackendCase> = {
  'Llama with biases and awkward widths, in each float format': {
    config: { attention_bias: true, mlp_bias: true },
    formats: ['F32', 'F16', 'BF16', 'BF16', 'F32', 'F16', 'F16'],
  },
  'SmolLM3 with a layer that does not rotate, at Q4_K_M with a 16-bit cache': {
    config: { ...WIDE, model_type: 'smollm3', no_rope_layers: [1, 0] },
    formats: ['Q6_K', 'Q4_K', 'Q4_K', 'Q6_K', 'Q4_K', 'Q4_K', 'Q4_K'],
    isExact: false,
    tokens: 40,
  },
  'Qwen3 with head norms, in all formats at once, and matrices that are split': {
    config: { ...WIDE, model_type: 'qwen3', vocab_size: 4101 },
    formats: Object.keys(FORMATS).reverse() as FormatName[],
    maxBytes: 2 ** 19,
    tokens: 24,
  },
  'Gemma 3 with its windows, two rotaries, four norms and GELU': {
    config: { model_type: 'gemma3_text', sliding_window: 21, sliding_window_pattern: 2 },
  },
  'Phi-3 with fused projections and a partial rotary': {
    config: { model_type: 'phi3', partial_rotary_factor: 2 / 3, sliding_window: 100 },
  },
  'Granite with its multipliers, and one wide head of keys': {
    config: {
      model_type: 'granite',
      head_dim: 256,
      num_attention_heads: 2,
      num_key_value_heads: 1,
      embedding_multiplier: 12,
      attention_multiplier: 0.03,
      residual_multiplier: 0.22,
      logits_scaling: 0.5,
    },
    tokens: 40,
  },
  'Qwen2 with an adapter that is on for some rows': {
    config: { model_type: 'qwen2', hidden_size: 50, head_dim: 8 },
    ranks: [1, 64, 5, 8, 33],
    tokens: 40,
  },
  'a graph in which nothing can be fused': {
    config: { model_type: 'gemma3_text', num_hidden_layers: 1 },
    tapsEverything: true,
    tokens: 24,
  },
};

for (const [name, given] of Object.entries(CASES)) {
  test(`${name} equals the reference, with the same bits in any pass`, async ({ page }) => {
    const cost = await page.evaluate((each) => window.checkBackend(each), given);
    expect(cost).toEqual({ uploads: 1, submits: 1, bindGroups: 0, bytesRead: 60 });
  });
}

for (const format of Object.keys(FORMATS)) {
  test(`a ${format} matrix is looked up and multiplied as its plain decoder says`, ({ page }) =>
    page.evaluate((each) => window.checkFormat(each), format));
}

test('the CPU build that this browser gets multiplies each format exactly', async ({ page }) => {
  for (const format of Object.keys(FORMATS)) {
    await page.evaluate((each) => window.checkProducts(window.bestKernels(), each), format);
  }
});

for (const [type, vocabulary] of [
  ['float32', 151_936],
  ['float16', 49_153],
]) {
  test(`${type} logits reduce to what the CPU chooses, mostly from under 1 KB`, async ({
    page,
  }) => {
    const costly = await page.evaluate((all) => window.checkReducer(...all), [type, vocabulary]);
    expect(costly).toEqual({
      peaked: ['unbounded'],
      broad: ['makers', 'minP', 'minPInNucleus', 'makersPenalised', 'unbounded'],
      tied: ['makers', 'minP', 'minPInNucleus', 'makersPenalised', 'unbounded'],
      zeros: ['unbounded'],
      crowded: expect.arrayContaining(['greedy']),
    });
  });
}

test('a model that does not fit is refused with a way on', async ({ page }) => {
  for (const [call, cause] of [
    ['loadInto(2 ** 14, false)', 'the limit is 16384'],
    ['loadInto(2 ** 27, true)', 'No room'],
  ]) {
    expect(await page.evaluate(call)).toEqual({
      code: 'engine-died',
      message: expect.stringMatching(`does not fit in the GPU's memory .*${cause}.*smaller model`),
    });
  }
});

test('the 16-bit cache clamps what is too large for it', async ({ page }) => {
  const held = await page.evaluate('throughCache([1e6, -1e6, 0.5, -2, 1, 2, 3, 4])');
  expect(held).toEqual([65_504, -65_504, 0.5, -2, 1, 2, 3, 4]);
});
