import { expect, type Page } from '@playwright/test';
import { App } from './support/app.ts';
import { nextBuild, offlineSign, test, type StaticHost } from './support/static-host.ts';
import { expectUsable } from './support/usable.ts';

function modelWorker(page: Page) {
  return page.workers().findLast((worker) => worker.url().includes('model.worker'))!;
}

/** For the model's worker, and for a thread that it started. */
function isEngineNew(page: Page) {
  const urls = page.workers().map((worker) => worker.url());
  return ['model.worker', 'kernels.worker'].map((name) =>
    urls.findLast((url) => url.includes(name))!.includes('.b.'),
  );
}

function storedScripts(page: Page): Promise<string[]> {
  return page.evaluate(async () => {
    const stores = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    const requests = (await Promise.all(stores.map((cache) => cache.keys()))).flat();
    return requests.map(({ url }) => url).filter((url) => url.endsWith('.js'));
  });
}

/** The host moves on to a later build while `app`, which is ready offline, writes a reply. */
async function takeUpdate(app: App, host: StaticHost) {
  const { page } = app;
  const context = page.context();
  await app.configure({ 'Longest answer': '500' });
  await app.reflect('Off');
  await page.getByRole('link', { name: 'New chat' }).click();
  await app.modelReady();
  const other = new App(await context.newPage());
  await other.page.goto(host.url);
  for (const tab of [page, other.page]) await tab.evaluate('self.isFirstLoad = true');
  await app.hinderModel({ msPerToken: 400 });
  await app.send('Keep me');
  await expect(app.version()).toBeVisible();

  host.files = nextBuild(host.files);
  host.site.seen.length = 0;
  // As when the person comes back to the tab.
  await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
  await app.button('Update').click();
  await expect(page.getByText('A reply or a run is under way')).toBeVisible();
  await app.button('Stop').click();
  await app.finished();
  expect(await page.evaluate('self.isFirstLoad')).toBe(true);
  expect(host.site.seen.filter(({ url }) => /asyncify.*wasm|stdlib/.test(url))).toEqual([]);

  host.setOnline(false);
  await Promise.all([page.waitForEvent('load'), app.button('Update').click()]);
  await expect(app.questions).toContainText(['Keep me']);
  await expect(app.button('Update')).toBeHidden();

  await test.step('the other tab goes on with the old code, in its engine’s threads too', async () => {
    await other.modelReady();
    await other.page.getByRole('link', { name: 'Lessons' }).click();
    await expect(other.page.getByRole('link', { name: /^Entropy/ })).toBeVisible();
    await expect(other.button('Update')).toBeVisible();
    expect(await other.page.evaluate('self.isFirstLoad')).toBe(true);
    expect(isEngineNew(other.page)).toEqual([false, false]);
    await other.page.close();
  });

  await test.step('the updated tab has the new pair, and drops the old files', async () => {
    await page.reload();
    await app.configure({ 'Longest answer': '4' });
    await app.ask('And now?');
    await expect(app.version()).toBeVisible();
    expect(isEngineNew(page)).toEqual([true, true]);
    await expect(offlineSign(app)).toHaveText('Ready offline');
    const old = async () => (await storedScripts(page)).filter((url) => !url.includes('.b.'));
    await expect.poll(old).toEqual([]);
  });
}

// One visit serves all the steps, since storing the app and a model takes longer than any of them.
test('on a bare host the app has threads, knows what it has stored, and takes an update', async ({
  visitor: app,
  host,
  page,
  context,
}) => {
  const sign = offlineSign(app);
  const need = (name: string) => page.getByRole('listitem', { name, exact: true });
  let visits = 0;
  page.on(
    'request',
    (request) => (visits += +(request.isNavigationRequest() && !request.serviceWorker())),
  );

  await test.step('the first visit reloads once, and downloads from another origin', async () => {
    await page.goto(host.url, { waitUntil: 'commit' });
    await expect(app.composer).toBeVisible();
    expect([visits, await page.evaluate('crossOriginIsolated')]).toEqual([2, true]);
    await expect(sign).toHaveText('Not ready offline');
    await app.start('tiny/llama', 4);
    await app.ask('Hello');
    await expect(app.version()).toBeVisible();
    expect(await modelWorker(page).evaluate('crossOriginIsolated')).toBe(true);
    await expect(sign).toHaveText('Ready offline');
  });

  await test.step('a lost file is noticed, named and fetched again', async () => {
    await page.evaluate(async () => {
      const cache = await caches.open((await caches.keys())[0]);
      for (const { url } of await cache.keys()) {
        if (/python_stdlib|sql-wasm/.test(url)) await cache.delete(url);
      }
      const root = await navigator.storage.getDirectory();
      for await (const model of (await root.getDirectoryHandle('models')).values()) {
        await model.removeEntry('tokenizer.json');
      }
    });
    await expect(sign).toHaveText('Not ready offline');
    await sign.click();
    await expect(need('The app')).toContainText(/Still missing .*: SQL and Python\./);
    await expect(need('The generator')).toContainText('Some or all of llama is missing');
    await expect(app.button('Download it', need('The search model'))).toBeVisible();
    host.setOnline(false);
    await app.button('Store the app').click();
    await expect(need('The app')).toContainText('Connect to the network');
    await expectUsable(page);

    host.setOnline(true);
    await app.button('Store the app').click();
    await expect(need('The app')).toContainText('files are here');
    const verdict = page.getByRole('dialog').getByRole('status').first();
    await expect(verdict).toHaveText('Not ready offline');
    await app.button('Download it').click();
    await expect(need('The search model')).toContainText('It is here.');
    await app.button('Get the rest').click();
    await expect(verdict).toHaveText('Ready offline');
    await app.button('Ask for it').click();
    await expect(need('Lasting storage')).toContainText(/The browser (said no|has agreed)/);
    await page.keyboard.press('Escape');
  });

  await test.step('a hard reload leads to an offer, and to no further reload', async () => {
    await app.composer.fill('Half a thou');
    await (await context.newCDPSession(page)).send('Page.reload', { ignoreCache: true });
    await expect(page.getByText('only one thread')).toBeVisible();
    expect([visits, await page.evaluate('crossOriginIsolated')]).toEqual([3, false]);
    await Promise.all([page.waitForEvent('load'), app.button('Reload').click()]);
    await expect(app.composer).toHaveValue('Half a thou');
    expect([visits, await page.evaluate('crossOriginIsolated')]).toEqual([4, true]);
  });

  await test.step('an update waits for a reply, reloads one tab and starts offline', () =>
    takeUpdate(app, host));
});

test('with no service worker it never reloads, and never claims to be ready', async ({
  visitor: app,
  host,
  page,
}) => {
  host.files.delete('sw.js');
  await page.goto(host.url);
  await offlineSign(app).click();
  await app.button('Store the app').click();
  await expect(page.getByRole('alert')).toContainText('would not keep the app');
  await expect(page.getByRole('dialog')).toContainText('Not ready offline');
  expect(await page.evaluate("performance.getEntriesByType('navigation')[0].type")).toBe(
    'navigate',
  );
});
