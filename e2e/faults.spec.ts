import { expect } from '@playwright/test';
import { App, test } from './support/app.ts';
import { beforeModelWorker, modelWorkers, serveAsSmolLm } from './support/models.ts';

test('an unknown model id leads on to another model, which answers the waiting message', async ({
  app,
  page,
  tiny,
}) => {
  serveAsSmolLm(tiny);
  await app.configure({ 'Longest answer': '8' });
  await app.send('Still there?');
  await app.pickModel('no slash');
  await expect(page.getByRole('dialog')).toContainText('"no slash" is not a model id');
  await page.keyboard.press('Escape');

  await app.pickModel('tiny/absent');
  await expect(page.getByRole('alert')).toContainText('The hub refused tiny/absent');
  await app.button('Use SmolLM3 3B (1.9 GB)').click();
  await app.finished();
  await expect(app.questions).toContainText(['Still there?']);
});

test('a model that cannot be run leads back to the one before', async ({ app, page }) => {
  await app.start();
  await app.pickModel('tiny/mamba');
  await expect(page.getByRole('alert')).toContainText('mamba');
  await app.button('Back to llama').click();
  await app.ask('Hello');
});

test('a refused, false or broken download can be tried again', async ({ app, page, tiny }) => {
  await app.composer.fill('Not sent yet');
  tiny.hub.mishap = 'refuse';
  await app.pickModel('tiny/llama');
  await expect(page.getByRole('alert')).toContainText('HTTP 503');
  for (const mishap of ['web-page', 'cut'] as const) {
    tiny.hub.mishap = mishap;
    const asked = tiny.hub.requests.length;
    await app.button('Try again').click();
    await expect.poll(() => tiny.hub.requests.length).toBeGreaterThan(asked);
    await expect(page.getByRole('alert')).toContainText(/network/);
  }
  tiny.hub.mishap = null;
  await app.button('Try again').click();
  await app.modelReady();
  await expect(app.composer).toHaveValue('Not sent yet');
});

test('a download shows its progress and can be cancelled; the message waits', async ({
  app,
  page,
  tiny,
}) => {
  await app.configure({ 'Longest answer': '8' });
  tiny.hub.mishap = 'stall';
  await app.pickModel('tiny/llama');
  await app.send('Typed while it loads');
  await expect(page.getByText('will be answered as soon as')).toBeVisible();
  await expect(page.getByRole('progressbar', { name: 'Downloading llama' })).toBeVisible();
  await app.button('Cancel').click();
  await expect(app.button('Get this model')).toBeVisible();

  await app.pickModel('tiny/llama');
  tiny.hub.mishap = null;
  tiny.hub.resume();
  await app.finished();
});

test('a download that stalls says so, and one that is cut or gone is offered again', async ({
  app,
  page,
  tiny,
}) => {
  await page.clock.install();
  tiny.hub.mishap = 'stall';
  await app.pickModel('tiny/llama');
  await expect.poll(() => tiny.hub.downloads.length).toBe(1);
  await expect(async () => {
    await page.clock.fastForward(31_000);
    expect(await page.getByRole('main').innerText()).toContain('Nothing has arrived for a while');
  }).toPass();

  for (let reloads = 0; reloads < 2; reloads++) {
    await page.reload();
    await expect(page.getByText('The download of llama stopped')).toBeVisible();
  }
  tiny.hub.mishap = null;
  tiny.hub.resume();
  await app.button('Resume the download').click();
  await app.modelReady();

  await page.evaluate(async () =>
    (await navigator.storage.getDirectory()).removeEntry('models', { recursive: true }),
  );
  await page.reload();
  await expect(app.modelButton).toContainText('not here');
  await expect(page.getByRole('alert')).toBeHidden();
  await app.button('Download it').click();
  await app.modelReady();
});

test('a load that killed its tab is not repeated unasked, and a smaller model is offered', async ({
  app,
  page,
  context,
  tiny,
}) => {
  serveAsSmolLm(tiny);
  async function open() {
    const tab = new App(await context.newPage());
    await tab.page.goto(tiny.url);
    return tab;
  }
  await app.start('HuggingFaceTB/SmolLM2-360M-Instruct');
  // The model's start never ends, since its kernels never compile.
  await beforeModelWorker(page, () => 'WebAssembly.compile = () => new Promise(() => {})');
  const markers = () => page.evaluate(() => Object.keys(localStorage).join());
  await page.reload();
  await expect.poll(markers).toContain('loading:generator');

  const meanwhile = await open();
  await expect(meanwhile.modelButton).toContainText('loading');
  await meanwhile.page.close();

  const session = await context.newCDPSession(page);
  await Promise.all([page.waitForEvent('crash'), void session.send('Page.crash').catch(() => {})]);
  const reopened = await open();
  const alert = reopened.page.getByRole('alert');
  await expect(alert).toContainText('The tab closed while SmolLM2 360M was loading');
  await reopened.page.reload();
  await expect(alert).toContainText('The tab closed while');
  expect(modelWorkers(reopened.page)).toEqual([]);

  await reopened.button('Use SmolLM2 135M (271 MB)').click();
  await reopened.modelReady();
  await reopened.page.reload();
  await reopened.modelReady();
});

test('past the context window, the draft or else the message is kept', async ({ app, page }) => {
  await app.start('tiny/short-window');
  await app.reflect('Critique');
  await app.ask('Hello');
  await expect(app.replies).toContainText(['no room left']);
  await expect(app.version()).toBeVisible();

  const message = 'This does not fit the window, even alone. '.repeat(4).trim();
  await app.ask(message);
  await expect(page.getByRole('alert')).toContainText('context window holds 128 tokens');
  await expect(app.questions.last()).toContainText(message);
  await app.ask('Hello again');
  await expect(app.version()).toBeVisible();
});

test('NaN logits are a fault and never doubt', async ({ app, page }) => {
  await app.pickModel('tiny/nan');
  await app.send('Hello');
  await expect(page.getByRole('alert')).toContainText('NaN');
  await expect(app.button(/^Use SmolLM3/)).toBeVisible();
  await expect(app.questions).toContainText(['Hello']);
  expect(await app.saved('stages')).toMatchObject([{ stage: 'draft', endReason: 'failed' }]);
  await app.modelButton.click();
  await expect(app.button(/^nan/, page.getByRole('dialog'))).toContainText('computed nonsense');
});

test('a dead worker leaves its partial answer, and Try again starts another', async ({
  app,
  page,
}) => {
  await app.start();
  await app.reflect('Off');
  await app.hinderModel({ dieAfter: 12 });
  await app.ask('Hello');
  await expect(page.getByRole('alert')).toContainText('The model stopped running');
  await expect(app.version()).toBeVisible();
  const partial = String((await app.lastDraft()).text);

  await app.button('Try again').click();
  await expect(app.replies).toContainText(['2 of 2']);
  await app.finished();
  const whole = await app.lastDraft();
  expect(whole.endReason).toBe('token-limit');
  expect(String(whole.text).slice(0, partial.length)).toBe(partial);
});

test('a failed save is shown, and neither the reply nor the message is lost', async ({
  app,
  page,
}) => {
  const refuseWrites = (table: string, method: 'put' | 'add') =>
    page.evaluate(
      ([name, write]) => {
        const original = IDBObjectStore.prototype[write];
        IDBObjectStore.prototype[write] = function (...given) {
          if (this.name === name) throw new DOMException('Full.', 'QuotaExceededError');
          return original.apply(this, given);
        };
      },
      [table, method] as const,
    );
  await app.start();
  await app.reflect('Off');
  await refuseWrites('stages', 'put');
  await app.ask('Hello');
  await expect(page.getByRole('alert')).toContainText(/save this reply.*no storage left/);
  await expect(app.version()).toBeVisible();
  await app.button('Dismiss').click();

  await refuseWrites('messages', 'add');
  await app.send('Precious words');
  await expect(page.getByRole('alert')).toContainText('Could not save your message');
  await expect(app.composer).toHaveValue('Precious words');
});

test('a browser with no storage manager, as WebKitGTK is, says that it is not ready offline', async ({
  app,
  page,
}) => {
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, 'storage'));
  await page.reload();
  await page.getByRole('link', { name: 'Models', exact: true }).click();
  await expect(app.button('Not ready offline', page.getByRole('navigation'))).toBeVisible();
});
