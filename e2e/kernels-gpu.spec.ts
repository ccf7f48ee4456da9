import { expect, test } from '@playwright/test';
import { preview, type PreviewServer } from 'vite';
import { buildKernelsPage, skipUnlessSlow } from './support/engine-page.ts';

let server: PreviewServer;
test.beforeAll(async () => {
  server = await preview({
    configFile: false,
    build: { outDir: await buildKernelsPage() },
    preview: { host: '127.0.0.1', port: 0 },
  });
});
test.afterAll(() => server.close());
test.beforeEach(({ page }) => page.goto(`${server.resolvedUrls!.local[0]}kernels.html`));

const ONE_OF_EACH = { uploads: 1, submits: 1, bindGroups: 0, bytesRead: 340 };
// Beside the layers: the embedding, the head, and two to reduce the logits.
const CASES = [
  // Buffers of 256 KB at most, which splits the embedding and the head in two.
  ['mixed', { attention_bias: true, mlp_bias: true }, 2 * 5 + 6, 2 ** 18],
  ['bf16', { tie_word_embeddings: true }, 2 * 5 + 4],
  ['q8', { model_type: 'qwen3', tie_word_embeddings: true }, 2 * 6 + 4],
  ['f16', { model_type: 'qwen2', head_dim: 8, num_key_value_heads: 1 }, 2 * 5 + 4],
  // Rows and heads wide enough to share out their work as a real model does.
  ['f32', { hidden_size: 518, head_dim: 256, num_attention_heads: 2, vocab_size: 301 }, 2 * 5 + 4],
] as const;

for (const [format, config, dispatches, mostBytes] of CASES) {
  test(`${format} weights give the textbook's logits, and the same bits in any pass`, async ({
    page,
  }) => {
    if (format !== 'mixed') skipUnlessSlow();
    const given = [config, format, mostBytes];
    const cost = await page.evaluate((all) => window.checkBackend(...all), given);
    expect(cost).toEqual({ ...ONE_OF_EACH, dispatches });
  });
}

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
      broad: ['nucleus', 'unbounded'],
      tied: ['nucleus', 'unbounded'],
      zeros: ['unbounded'],
      masked: ['unbounded'],
      crowded: ['greedy', 'forced', 'usual', 'bare', 'widest', 'nucleus', 'unbounded'],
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
