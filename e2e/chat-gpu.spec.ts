import { expect } from '@playwright/test';
import { test } from './support/app.ts';

test('where there is a GPU, chat runs on it, and can be moved to the CPU', async ({
  app,
  page,
}) => {
  // The page takes the software adapter for a real one; the worker uses it as it is.
  await page.addInitScript(() => {
    const facts = { isFallbackAdapter: false, architecture: 'test', description: 'Test GPU' };
    for (const [name, value] of Object.entries(facts)) {
      Object.defineProperty(GPUAdapterInfo.prototype, name, { value });
    }
  });
  await page.reload();
  await expect(page.getByRole('main')).toContainText(/this device’s GPU\s*SmolLM3 3B/);
  await app.start();
  await app.reflect('Off');
  await app.ask('Hello');
  const onGpu = await app.lastDraft();
  expect(onGpu.model).toMatchObject({ device: 'webgpu' });

  await app.modelButton.click();
  await page.getByRole('radio', { name: 'CPU' }).check();
  await expect(app.button(/^SmolLM3 3B/, page.getByRole('dialog'))).toContainText('on the CPU');
  await app.button('Close').click();
  await app.pickModel('tiny/llama');
  await expect(app.modelButton).toContainText('CPU');
  await page.getByRole('link', { name: 'New chat' }).click();
  await expect(app.replies).toHaveCount(0);
  await app.ask('Hello');
  expect(await app.lastDraft()).toMatchObject({ text: onGpu.text, model: { device: 'wasm' } });
});
