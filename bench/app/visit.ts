import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { chromium, type BrowserContext, type Page } from '@playwright/test';
import { findBrowser } from '../../scripts/browser.js';

/** Figures by name. */
export type Figures = Record<string, number>;

/** Opens the app in a new profile on disk, where IndexedDB works as it does for a user. */
export async function visit<T>(
  url: string,
  work: (page: Page) => Promise<T>,
  prepare?: (context: BrowserContext) => Promise<void>,
): Promise<T> {
  const profile = await mkdtemp(join(tmpdir(), 'second-thought-bench-'));
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: findBrowser(),
    viewport: { width: 1280, height: 800 },
  });
  try {
    // tsx names functions with a helper of its own, which those sent to the page then need.
    await context.addInitScript('globalThis.__name = (named) => named');
    // The service worker would be copying both runtimes meanwhile.
    await context.addInitScript('delete Navigator.prototype.serviceWorker');
    await prepare?.(context);
    const [page] = context.pages();
    await page.goto(url);
    return await work(page);
  } finally {
    await context.close();
    await rm(profile, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Sends a message and waits until its reply is saved and shown, at little cost to the page. */
export function ask(page: Page, text: string): Promise<void> {
  return page.evaluate(async (message) => {
    const lastReply = (): Element | undefined =>
      [...document.querySelectorAll('[data-outcome]')].at(-1);
    const earlier = lastReply();
    const field = document.querySelector<HTMLTextAreaElement>('[data-main-field]')!;
    field.value = message;
    field.dispatchEvent(new Event('input', { bubbles: true }));
    field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, 25));
      const outcome = lastReply() === earlier ? null : lastReply()?.getAttribute('data-outcome');
      if (outcome === 'failed') throw new Error(lastReply()!.parentElement!.innerText);
      if (outcome && outcome !== 'running' && document.querySelector('[aria-label=Send]')) return;
    }
  }, text);
}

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
