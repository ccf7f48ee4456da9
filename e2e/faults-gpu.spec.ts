import { expect, type Page } from '@playwright/test';
import { PLAIN_TILES } from '../src/engine/backends/webgpu/tiles.ts';
import { test } from './support/app.ts';
import {
  beforeModelWorker,
  cardIn,
  modelWorkers,
  serveAsSmolLm,
  serveEndlessModel,
} from './support/models.ts';

const LARGER = 'HuggingFaceTB/SmolLM2-360M-Instruct';

/** What the next model worker does wrong. Every worker keeps its GPU devices in `self.devices`. */
let mischief = '';

test.beforeEach(async ({ app, page, tiny }) => {
  serveAsSmolLm(tiny);
  // The page takes the software adapter for a real one. It has no shader-f16.
  await page.addInitScript(() => {
    const facts = { isFallbackAdapter: false, architecture: 'test', description: 'Test GPU' };
    for (const [name, value] of Object.entries(facts)) {
      Object.defineProperty(GPUAdapterInfo.prototype, name, { value });
    }
  });
  await beforeModelWorker(page, () => {
    const prelude = `
      const { requestDevice } = GPUAdapter.prototype;
      self.devices = [];
      GPUAdapter.prototype.requestDevice = function (wishes) {
        return requestDevice.call(this, wishes).then((device) => (devices.push(device), device));
      };
      ${mischief}`;
    mischief = '';
    return prelude;
  });
  await page.reload();
  await app.reflect('Off');
});

const devicesOf = (page: Page) => modelWorkers(page).at(-1)!.evaluate('devices.length');

test('a device lost in loading or in decoding leads on to another route, with no reload', async ({
  app,
  page,
}) => {
  await app.configure({ 'Longest answer': '12' });
  await page.evaluate('window.samePage = true');
  // The device is lost as the worker sends a message for which this holds.
  const loseAt = (condition: string) => `
    const post = self.postMessage.bind(self);
    let tokens = 0;
    self.postMessage = (message, ...rest) => {
      post(message, ...rest);
      if (${condition}) devices[0].destroy();
    }`;

  mischief = loseAt("message.event?.progress?.phase === 'starting' && devices[0]");
  await app.pickModel(LARGER);
  await app.send('Hello');
  await expect(page.getByRole('alert')).toContainText('The GPU failed');
  await expect(app.button(/^Use SmolLM2 360M on the CPU/)).toBeVisible();

  // Armed only once it is ready, since the test after loading writes tokens too.
  mischief = loseAt("message.event?.type === 'token' && self.isArmed && ++tokens === 4");
  await app.button('Stop').click();
  await app.button('Use SmolLM2 135M (271 MB)').click();
  await app.modelReady();
  await modelWorkers(page).at(-1)!.evaluate('self.isArmed = true');
  await app.button('Answer it').click();
  await expect(page.getByRole('alert')).toContainText(/The GPU failed|stopped running/);
  await app.finished();
  const partial = await app.lastDraft();
  expect(partial).toMatchObject({ endReason: 'failed', model: { device: 'webgpu' } });
  expect(partial.text).not.toBe('');
  await expect(app.version()).toBeVisible();

  await app.button('Use SmolLM2 135M on the CPU (no download)').click();
  await expect(app.replies).toContainText(['2 of 2']);
  await app.finished();
  const whole = await app.lastDraft();
  expect(whole).toMatchObject({ endReason: 'token-limit', model: { device: 'wasm' } });
  expect(String(whole.text).startsWith(String(partial.text))).toBe(true);
  expect(await page.evaluate('window.samePage')).toBe(true);
});

test('a GPU without f16 is refused f16 builds, nonsense is remembered, and the CPU asks for no device', async ({
  app,
  page,
  tiny,
}) => {
  await page.getByRole('link', { name: 'Models', exact: true }).click();
  const qwen = cardIn(page, 'Catalogue', 'Qwen3 0.6B');
  const lead = cardIn(page, 'Catalogue', 'SmolLM3 3B');
  await expect(lead).toContainText(/Recommended.*1.9 GB download/s);
  await page.getByText('more that can run here').click();
  await expect(qwen).toContainText('never downloaded this one');
  await qwen.getByRole('combobox').selectOption('WebLLM on the GPU, half precision');
  await expect(qwen).toContainText('lacks shader-f16');
  await expect(qwen.getByRole('button')).toHaveCount(0);
  expect(tiny.hub.requests).toEqual([]);

  // A driver that silently drops work, so that a pass is wrong from 32 tokens on.
  mischief = `
    const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
    GPUComputePassEncoder.prototype.dispatchWorkgroups = function (x, y, z) {
      dispatchWorkgroups.call(this, x, Math.min(y, 32), z);
    }`;
  await app.button('Use SmolLM2 360M').click();
  await expect(page.getByRole('alert')).toContainText('failed its test on this GPU');
  await expect(app.button('Use SmolLM2 360M on the CPU (no download)')).toBeVisible();
  await app.button('Use it without the test').click();
  await app.modelReady();
  mischief = '';
  await page.reload();
  await app.modelReady();
  await expect(lead.getByRole('combobox')).toHaveValue(/Q4_K_M@main:wasm/);
  await app.button('Trust it again').click();
  await expect(lead.getByRole('combobox')).toHaveValue(/Q4_K_M@main:webgpu/);

  await app.button('Use SmolLM2 135M').click();
  await app.modelReady();
  expect(await devicesOf(page)).toBe(1);
  await page.getByRole('radio', { name: 'CPU' }).check();
  await expect(app.modelButton).toContainText('CPU');
  await expect.poll(() => modelWorkers(page).length).toBe(1);
  expect(await devicesOf(page)).toBe(0);
  await expect(lead.getByRole('combobox')).toHaveValue(/Q4_K_M@main:wasm/);
});

test('a tuned kernel that the driver gets wrong gives way to the plain one, and the app says so', async ({
  app,
  page,
  tiny,
}) => {
  serveEndlessModel(tiny);
  const note = 'second-thought:tuning:tiny/llama@main:webgpu:auto';
  const tiles = { ...PLAIN_TILES, matvec: { ...PLAIN_TILES.matvec, shuffle: 4 } };
  await page.evaluate(
    ([key, tuning]) =>
      localStorage.setItem(key, JSON.stringify({ [`Test GPU ${navigator.userAgent}`]: tuning })),
    [note, { tiles }],
  );
  mischief = `
    const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function ({ code }) {
      return createShaderModule.call(this, { code: code.replaceAll('(all, 1u)', '(all, 0u)') });
    }`;
  await app.start('tiny/llama', 4);
  await app.ask('Hello');
  expect((await app.lastDraft()).model).toMatchObject({ device: 'webgpu' });
  expect(await page.evaluate((key) => localStorage.getItem(key), note)).toContain('wrong results');

  await page.getByRole('link', { name: 'Models', exact: true }).click();
  await expect(page.getByRole('region', { name: 'In use' })).toContainText(
    /fastest kernels failed on this GPU.*wrong results/,
  );
  await app.button('Measure speed').click();
  await expect(page.getByRole('region', { name: 'Speed' })).toContainText(
    /Use of the GPU\s*[\d.e-]+% of its bandwidth.*this GPU can read [\d.]+ [MG]B a second/,
    { timeout: 120_000 },
  );
});
