import { expect, test } from '@playwright/test';
import { EMPTY_LIBRARY, tinyBuild } from '../src/engine/external/webllm/testing/tiny-build.ts';
import { buildEnginePage, loadIn, runContractIn } from './support/engine-page.ts';
import { beforeModelWorker } from './support/models.ts';
import { startTinyApp, type TinyApp } from './support/tiny-hub.ts';

let tiny: TinyApp;
test.beforeEach(async ({ page }) => {
  tiny = await startTinyApp(await buildEnginePage());
  await page.goto(tiny.url);
});
test.afterEach(() => tiny.close());

test("WebLLM's worker stores a build, and finds it again with no network", async ({ page }) => {
  const files = tinyBuild();
  const asked: string[] = [];
  let isOnline = true;
  await page.route(/\/hub\/|^https:/, (route) => {
    const url = route.request().url();
    if (url.endsWith('mirror.json')) return isOnline ? route.continue() : route.abort();
    asked.push(url);
    const body = url.endsWith('.wasm') ? EMPTY_LIBRARY : files[url.split('/').at(-1)];
    return isOnline && url.startsWith(tiny.url)
      ? route.fulfill({ body: Buffer.from(body) })
      : route.abort();
  });
  const load = (build) => loadIn(page, { id: `mlc-ai/Qwen3-0.6B-${build}-MLC`, device: 'webgpu' });

  expect(await load('q4f16_1')).toMatch(/lacks shader-f16/);
  expect(asked).toEqual([]);
  // The real WebLLM gets as far as the library, which has nothing in it.
  const emptyLibrary = await load('q4f32_1');
  expect(emptyLibrary).toMatch(/WebLLM could not start/);
  expect(asked.splice(0).at(-1)).toMatch(/params_shard_2\.bin$/);
  isOnline = false;
  expect([await load('q4f32_1'), asked]).toEqual([emptyLibrary, []]);
});

test('the contract holds in a page, through a worker', async ({ page }) => {
  // Unpaced, a tiny model can finish its answer before the page's next request reaches the worker.
  await beforeModelWorker(
    page,
    () => `
    const post = postMessage.bind(self);
    self.postMessage = (message, ...rest) => {
      post(message, ...rest);
      if (message.event?.type === 'token') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3);
    }`,
  );
  const results = [];
  for await (const result of runContractIn(page, { id: 'tiny/qwen2', device: 'wasm' }))
    results.push(result);
  expect(results.filter(({ error }) => error)).toEqual([]);
  expect(results.length).toBeGreaterThan(10);
});
