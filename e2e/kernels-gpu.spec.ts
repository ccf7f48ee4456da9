// The kernels on two independent WebGPU stacks: Chromium's (Tint on SwiftShader) and Firefox's (naga
// on lavapipe). Only the first has subgroups, and only the second has float16.
import { expect } from '@playwright/test';
import { startServer } from '../cli/server/server.ts';
import { GPU_CHECKS } from '../src/engine/backends/webgpu/testing/checks.ts';
import { cacheRoot, hubUrl } from '../src/engine/hosts/node/environment.ts';
import { entropyError, idsOf, SMOLLM_REFERENCE } from '../src/engine/testing/reference.ts';
import { FORMATS } from '../src/engine/weights/formats.ts';
import { buildKernelsPage } from './support/engine-page.ts';
import { test } from './support/firefox.ts';

let server;
test.beforeAll(async () => {
  const options = { port: 0, host: '127.0.0.1', hubUrl: hubUrl(), cacheRoot: cacheRoot() };
  server = await startServer({
    ...options,
    appFolder: await buildKernelsPage(test.info().project.name),
  });
});
test.afterAll(() => server.close());

const STACKS = {
  Chromium: { feature: 'subgroups', on: test.extend({ tab: ({ page }, use) => use(page) }) },
  Firefox: {
    feature: 'shader-f16',
    on: test.extend({ tab: ({ firefoxPage }, use) => use(firefoxPage) }),
  },
};

for (const [stack, { feature, on: test }] of Object.entries(STACKS)) {
  test.describe(`in ${stack}`, () => {
    test.beforeEach(({ tab }) => tab.goto(server.url));

    test(`the adapter has ${feature}, so that path is tested`, async ({ tab }) => {
      const features = 'navigator.gpu.requestAdapter().then(({ features }) => [...features])';
      expect(await tab.evaluate(features)).toContain(feature);
    });

    for (const name of Object.keys(GPU_CHECKS)) {
      test(name, ({ tab }) => tab.evaluate((each) => window.checkGpu(each), name));
    }

    test('the CPU build that it gets multiplies each format exactly', async ({ tab }) => {
      for (const format of Object.keys(FORMATS)) {
        await tab.evaluate((each) => window.checkProducts(window.bestKernels(), each), format);
      }
    });

    test('real weights give what float32 PyTorch gives', async ({ tab }) => {
      test.setTimeout(900_000);
      const { promptIds, greedyIds, entropyBits } = SMOLLM_REFERENCE.cases[2];
      const tokens = await tab.evaluate(
        async ({ name, prompt }) => {
          // The test after loading would take minutes on a software adapter.
          const options = { device: 'webgpu', precision: 'f32', skipsTest: true };
          const model = await window.loadModel(name, options);
          return (await model.generate({ prompt, maxTokens: 3, guess: false }))[0].tokens;
        },
        { name: SMOLLM_REFERENCE.model, prompt: promptIds },
      );
      expect(idsOf(tokens)).toEqual(greedyIds.slice(0, 3));
      expect(entropyError(tokens, entropyBits.slice(0, 3))).toBeLessThan(0.001);
    });
  });
}
