import type { Page } from '@playwright/test';
import { gzipSync } from 'node:zlib';

/** All the JavaScript that a first visit fetches until the network falls idle, gzipped. */
export async function firstScreenBytes(page: Page): Promise<number> {
  const url = page.url();
  await page.goto('about:blank');
  const sizes: Promise<number>[] = [];
  page.on('response', (response) => {
    if (!response.url().endsWith('.js')) return;
    sizes.push(response.body().then((body) => gzipSync(body).length));
  });
  await page.goto(url, { waitUntil: 'networkidle' });
  await page.getByRole('button', { name: 'Get this model' }).waitFor();
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size);
}
