import { chromium, expect, test } from '@playwright/test';
import { rm } from 'node:fs/promises';
import type { ProbeResult } from '../src/lab/probes/probe.ts';
import { App } from './support/app.ts';
import { Experiments } from './support/experiments-page.ts';
import { Probes } from './support/probes-page.ts';

const ITEMS = 12;
const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const LOAD_MS = 480_000;

test('a real model runs an experiment, which survives a reload in the middle, and a probe', async () => {
  test.setTimeout(600_000);
  // A profile on disk, because a private window keeps the model's files in memory.
  const profile = test.info().outputPath('profile');
  const { launchOptions, baseURL } = test.info().project.use;
  const browser = await chromium.launchPersistentContext(profile, launchOptions);
  try {
    // The service worker would copy both runtimes, 40 MB, while the model loads.
    await browser.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, 'serviceWorker'));
    const [page] = browser.pages();
    await page.goto(baseURL!);
    const app = new App(page);
    const lab = new Experiments(app);
    await lab.begin(MODEL);
    await page.getByRole('radio', { name: 'Arithmetic' }).check();
    await lab.tick('rounds');
    await lab.run({ items: ITEMS, tokens: 10 });
    await expect(page.getByRole('progressbar', { name: /^Downloading/ })).toBeVisible();
    await expect(lab.progress).not.toHaveAttribute('aria-valuenow', '0', { timeout: LOAD_MS });

    const before = await app.saved('itemResults');
    await page.reload();
    await expect(app.button('Pause')).toBeVisible();
    expect(await lab.done()).toBeLessThan(ITEMS);
    await lab.finished(120_000);

    await lab.expectEachItemOnce(ITEMS);
    expect(await app.saved('itemResults')).toEqual(expect.arrayContaining(before));
    await expect(await lab.figure('rounds', 'Items')).toHaveText(String(ITEMS));
    await (await lab.figure('none', 'Accuracy')).click();
    await lab.items.first().click();
    await expect(lab.dialog).toContainText('Right.');
    await expect(lab.dialog.locator('[data-version=draft]')).toBeVisible();
    await page.keyboard.press('Escape');

    await test.step('a small probe', () => probe(app));
  } finally {
    await browser.close();
    await rm(profile, { recursive: true, force: true });
  }
});

async function probe(app: App) {
  const lab = new Probes(app);
  await lab.begin(MODEL);
  await lab.untick('“Wait, I made a mistake”', 'Answer now', 'Clean control');
  await lab.run({ items: 2, tokens: 16 });
  await lab.finished(120_000);
  await expect(await lab.figure('“Wait,”', 'Items', 'Metrics')).toHaveText('2');

  const results = (await app.saved('probeResults')) as unknown as ProbeResult[];
  for (const { generator, wrong } of results) {
    expect(generator.parameters).toBeGreaterThan(130e6);
    expect(wrong!.surprise!.bits).toBeGreaterThan(0);
    // A real model goes on from "Wait," in words.
    expect(wrong!.continuations![1].text).toMatch(/[a-z]+ [a-z]+/i);
  }
  await app.button('See the items').click();
  await lab.items.first().click();
  await expect(lab.dialog.getByRole('article')).toHaveCount(2);
  await expect(lab.dialog).toContainText('a chance of');
}
