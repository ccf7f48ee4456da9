import { expect } from '@playwright/test';
import { gzipSync } from 'node:zlib';
import { test } from './support/app.ts';

test('the first screen takes under 150 kB of compressed JavaScript', async ({ app, page }) => {
  const sizes: Promise<number>[] = [];
  await page.goto('about:blank');
  page.on('response', (response) => {
    if (response.url().endsWith('.js')) sizes.push(response.body().then((b) => gzipSync(b).length));
  });
  await page.goBack();
  await expect(app.button('Get this model')).toBeVisible();
  const total = (await Promise.all(sizes)).reduce((sum, size) => sum + size);
  console.log(`First screen: ${total} bytes of JavaScript, gzipped`);
  expect(total).toBeLessThan(150_000);
});
