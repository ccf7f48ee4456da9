import { expect } from '@playwright/test';
import { appendFile, cp } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { App, test } from './support/app.ts';
import { startTinyApp } from './support/tiny-hub.ts';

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

test('the page may load no image, script or data from another origin', async ({ app, tiny }) => {
  await app.page.evaluate(async (url) => {
    const load = (tag: 'img' | 'script') =>
      new Promise((onerror) =>
        document.body.append(Object.assign(document.createElement(tag), { src: url, onerror })),
      );
    await Promise.all([load('img'), load('script'), fetch(url).catch(() => {})]);
  }, tiny.hub.url);
  expect(tiny.hub.requests).toEqual([]);
});

test('an update is offered, and reloads only the tab that takes it', async ({ context }, info) => {
  const build = info.outputPath('build');
  await cp(process.env.SECOND_THOUGHT_TEST_BUILD ?? 'dist', build, { recursive: true });
  const tiny = await startTinyApp(build);
  const [taker, other] = [new App(await context.newPage()), new App(await context.newPage())];
  await taker.page.goto(tiny.url);
  await taker.page.waitForFunction(() => navigator.serviceWorker.controller !== null);
  await other.page.goto(tiny.url);
  await other.page.evaluate('self.sameLoad = true');
  await taker.send('Keep me');

  await appendFile(`${build}/sw.js`, '\n// A later version.');
  await taker.page.evaluate('navigator.serviceWorker.ready.then((worker) => worker.update())');
  await expect(other.button('Update')).toBeVisible();
  await Promise.all([taker.page.waitForEvent('load'), taker.button('Update').click()]);
  await expect(taker.questions).toContainText(['Keep me']);
  await expect(taker.button('Update')).toBeHidden();
  expect(await other.page.evaluate('self.sameLoad')).toBe(true);
  await Promise.all([other.page.waitForEvent('load'), other.button('Update').click()]);
  await tiny.close();
});
