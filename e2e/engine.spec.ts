import { expect, test } from '@playwright/test';
import { cacheRoot, hubUrl } from '../src/engine/hosts/node/environment.ts';
import { startServer } from '../cli/server/server.ts';
import { FAMILY_CASES } from '../src/engine/testing/pytorch-cases.ts';
import {
  entropyError,
  fixture,
  idsOf,
  SMOLLM_REFERENCE,
  TINY_REFERENCE,
} from '../src/engine/testing/reference.ts';
import { tinyGguf } from '../src/engine/testing/tiny-gguf.ts';
import { tinyModel } from '../src/engine/testing/tiny-model.ts';
import {
  buildEnginePage,
  generateIn,
  loadIn,
  runContractIn,
  scoreIn,
} from './support/engine-page.ts';
import { beforeModelWorker, modelWorkers } from './support/models.ts';
import { startTinyApp, type TinyApp } from './support/tiny-hub.ts';

let appFolder: string;
test.beforeAll(async () => void (appFolder = await buildEnginePage()));

test.describe('on tiny models', () => {
  const { promptIds: prompt, cases } = TINY_REFERENCE;
  let tiny: TinyApp;
  test.beforeEach(async ({ page }) => {
    tiny = await startTinyApp(appFolder);
    const { 'model.safetensors': weights, ...rest } = tiny.hub.repositories['tiny/qwen2'];
    const graph = fixture('genai-qwen2.onnx');
    tiny.hub.repositories['tiny/qwen2-export'] = { ...rest, 'onnx/model.onnx': graph };
    await page.goto(tiny.url);
  });
  test.afterEach(() => tiny.close());

  for (const [family, options] of Object.entries(FAMILY_CASES)) {
    test(`WebGPU equals PyTorch from a checkpoint and from GGUF: ${family}`, async ({ page }) => {
      const { greedyIds, entropyBits } = cases[`family-${family}`];
      tiny.hub.repositories['family/checkpoint'] = tinyModel(options);
      tiny.hub.repositories['family/GGUF'] = { 'tiny-F32.gguf': tinyGguf(family) };
      for (const id of ['family/checkpoint', 'family/GGUF']) {
        // One tiled pass and no test after loading, since each width takes seconds to compile here.
        const scored = await page.evaluate(
          async ([name, first, rest]) => {
            const options = { device: 'webgpu', precision: 'f32', skipsTest: true };
            return (await (await window.loadModel(name, options)).score(first, rest)).tokens;
          },
          [id, prompt.slice(0, -1), [prompt.at(-1), ...greedyIds]],
        );
        const tokens = scored.slice(1);
        expect(idsOf(tokens.map((token) => token.alternatives[0]))).toEqual(greedyIds);
        expect(entropyError(tokens, entropyBits)).toBeLessThan(0.001);
      }
    });
  }

  // One on our kernels and one on ONNX Runtime.
  for (const name of ['qwen3', 'qwen2-export']) {
    test(`WebGPU agrees with WASM as the cache is reused and cut: ${name}`, async ({ page }) => {
      const { greedyIds, entropyBits } = cases[name.replace('-export', '')];
      // A cold prompt, a longer one that takes over its cache, and a branch that cuts the cache.
      const prompts = [
        prompt,
        [...prompt, ...greedyIds, ...prompt],
        [...prompt.slice(0, 40), 1, 2],
      ];
      const requests = prompts.map((ids, at) => ({ prompt: ids, maxTokens: at === 0 ? 16 : 4 }));
      const wasm = await generateIn(page, { id: `tiny/${name}`, device: 'wasm' }, requests);
      const onGpu = { id: `tiny/${name}`, device: 'webgpu' };
      await generateIn(page, onGpu, []);
      const worker = modelWorkers(page).at(-1)!;
      await worker.evaluate(`{
        const { mapAsync } = GPUBuffer.prototype;
        self.reads = [];
        GPUBuffer.prototype.mapAsync = function (mode, offset, size = this.size) {
          if (mode === GPUMapMode.READ) reads.push(size);
          return mapAsync.call(this, mode, offset, size);
        };
      }`);
      const gpu = await generateIn(page, onGpu, requests);

      // Neither logits nor a cache come back: 56 bytes for each token, and for each wrong guess.
      const reads: number[] = await worker.evaluate('reads');
      expect(reads.filter((bytes) => bytes % 56 > 0 || bytes > 8 * 56)).toEqual([]);
      expect(reads.length).toBeGreaterThan(requests.length);
      expect(entropyError(gpu[0].tokens, entropyBits)).toBeLessThan(0.001);
      expect(prompt.length).toBeGreaterThanOrEqual(64);
      expect(idsOf(wasm[0].tokens)).toEqual(greedyIds);
      expect(entropyError(wasm[0].tokens, entropyBits)).toBeLessThan(0.001);
      expect(gpu.map((result) => result.cachedTokens)).toEqual([0, prompt.length + 15, 40]);
      wasm.forEach(({ tokens }, at) => {
        const bits = tokens.map((token) => token.entropyBits);
        expect(idsOf(gpu[at].tokens)).toEqual(idsOf(tokens));
        expect(entropyError(gpu[at].tokens, bits)).toBeLessThan(0.001);
      });
    });
  }

  test('8-bit weights on WebGPU stay near PyTorch', async ({ page }) => {
    const { greedyIds, entropyBits } = cases.qwen3;
    expect(await loadIn(page, { id: 'tiny/qwen3', device: 'webgpu', precision: 'q8' })).toBeNull();
    expect(entropyError(await scoreIn(page, prompt, greedyIds), entropyBits)).toBeLessThan(0.2);
  });

  test('the contract holds on WebGPU', async ({ page }) => {
    const results = [];
    for await (const result of runContractIn(page, { id: 'tiny/qwen2', device: 'webgpu' })) {
      results.push(result);
    }
    expect(results.filter(({ error }) => error)).toEqual([]);
    expect(results.length).toBeGreaterThan(10);
  });

  test("the test after loading catches an export's attention on small subgroups", async ({
    page,
  }) => {
    // ONNX Runtime has that fault here, once the worker believes that its subgroups are wide.
    await beforeModelWorker(
      page,
      () => "Object.defineProperty(GPUAdapterInfo.prototype, 'subgroupMinSize', { value: 32 })",
    );
    expect(await loadIn(page, { id: 'tiny/qwen2-export', device: 'webgpu' })).toMatch(
      /failed its test on this GPU.*on the CPU/,
    );
  });

  test('a float16 export runs on WASM, and is refused on a GPU without f16', async ({ page }) => {
    const graph = fixture('genai-llama-f16.onnx');
    const files = tiny.hub.repositories['tiny/llama'];
    tiny.hub.repositories['tiny/half'] = { ...files, 'onnx/model_fp16.onnx': graph };
    const model = { id: 'tiny/half', precision: 'f16' };
    const requests = [[...prompt.slice(0, 40), 1], prompt].map((ids) => ({
      prompt: ids,
      maxTokens: 2,
    }));
    const onGpu = generateIn(page, { ...model, device: 'webgpu' }, requests);
    await expect(onGpu).rejects.toThrow(/lacks shader-f16/);
    const [, result] = await generateIn(page, { ...model, device: 'wasm' }, requests);
    expect(result.cachedTokens).toBe(40);
    expect(entropyError(result.tokens, cases.llama.entropyBits.slice(0, 2))).toBeLessThan(0.05);
  });

  test('a software adapter counts as no GPU', async ({ page }) => {
    expect(await page.evaluate('navigator.gpu.requestAdapter().then(Boolean)')).toBe(true);
    expect(await page.evaluate('detectDevice()')).toMatchObject({ gpu: null });
  });

  test('one model in two roles loads once, and a second gets its own worker', async ({ page }) => {
    const acquire = (ids) =>
      page.evaluate(async (all) => {
        const specs = all.map((id) => ({ id, revision: 'main', device: 'wasm', precision: null }));
        return new Set(
          (await Promise.all(specs.map((spec) => window.pool.acquire({}, [spec])))).flat(),
        ).size;
      }, ids);
    const workers = () => page.workers().filter((worker) => worker.url().includes('model.worker'));
    expect([await acquire(['tiny/llama', 'tiny/llama']), workers().length]).toEqual([1, 1]);
    expect([await acquire(['tiny/llama', 'tiny/qwen3']), workers().length]).toEqual([2, 2]);
  });
});

test.describe('on real weights', () => {
  const { model: id, cases } = SMOLLM_REFERENCE;
  test.describe.configure({ timeout: 900_000 });

  test('WASM equals float32 PyTorch', async ({ page }) => {
    const options = { port: 0, host: '127.0.0.1', hubUrl: hubUrl(), cacheRoot: cacheRoot() };
    const server = await startServer({ ...options, appFolder });
    await page.goto(server.url);
    const requests = cases.map((each) => ({
      prompt: each.promptIds,
      maxTokens: each.greedyIds.length,
    }));
    const results = await generateIn(page, { id, device: 'wasm' }, requests).finally(() =>
      server.close(),
    );
    results.forEach(({ tokens }, at) => {
      expect(idsOf(tokens)).toEqual(cases[at].greedyIds);
      expect(entropyError(tokens, cases[at].entropyBits)).toBeLessThan(0.001);
    });
  });
});
