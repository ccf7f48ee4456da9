import { expect, type Page } from '@playwright/test';
import { readFile } from 'node:fs/promises';
import { writeConversation } from '../src/store/chat/transfer.ts';
import { chatOf, question, reply } from '../src/store/testing/made-up-chat.ts';
import { stageOf, traceOf } from '../src/reflection/testing/made-up.ts';
import { App, test } from './support/app.ts';
import { axeViolations } from './support/usable.ts';

const FIXTURE = 'src/store/fixtures/version-5/everything.backup';

async function openYourData(app: App) {
  await app.button('Settings').click();
  await app.page.getByRole('tab', { name: 'Your data' }).click();
}

async function choose(app: App, button: string, name: string, buffer: Buffer) {
  const chooser = app.page.waitForEvent('filechooser');
  await app.button(button).click();
  await (await chooser).setFiles({ name, mimeType: 'application/octet-stream', buffer });
}

async function download(app: App, button: string | RegExp) {
  const [saved] = await Promise.all([
    app.page.waitForEvent('download'),
    app.button(button).click(),
  ]);
  return { name: saved.suggestedFilename(), buffer: await readFile(await saved.path()) };
}

const chatsOf = (page: Page) => page.locator('nav .list a');
const noticesOf = (page: Page) => page.getByRole('region', { name: 'Notices' });

test('a restore and an erasure reach every tab, and respect or stop its work', async ({
  app,
  page,
  context,
  tiny,
}) => {
  const other = new App(await context.newPage());
  other.page.on('dialog', () => expect.soft('a question before leaving').toBeNull());
  await other.page.goto(tiny.url);
  await other.start('tiny/llama', 500);
  await other.reflect('Off');
  const writeSlowly = async () => {
    await other.modelReady();
    await other.hinderModel({ msPerToken: 1500 });
    await other.send('Mine');
    await expect(other.version()).toBeVisible();
  };
  await writeSlowly();

  await openYourData(app);
  await choose(app, 'Restore', 'old.backup', await readFile(FIXTURE));
  await expect(page.getByRole('row', { name: /Messages/ })).toHaveText(/2\s*6/);
  const mine = await download(app, 'Back up first');
  await expect(page.getByText(`${mine.name} (`)).toContainText('has been checked');
  expect(await axeViolations(page, '[role=dialog]')).toEqual([]);
  await app.button('Replace').click();
  await expect(page.getByRole('alert')).toContainText('A reply is being written');

  await other.button('Stop').click();
  await other.finished();
  await other.reflect('Auto');
  await choose(app, 'Restore', mine.name, mine.buffer);
  await app.button('Replace').click();
  for (const tab of [page, other.page]) {
    await expect(noticesOf(tab)).toContainText('has been restored');
    await expect(tab.getByRole('radio', { name: 'Off', exact: true })).toBeChecked();
    await expect(chatsOf(tab)).toHaveText(['Mine']);
  }
  // The backup caught the reply while it was being written.
  expect(await app.saved('traces')).toMatchObject([{ outcome: null }]);

  // Both tabs have reloaded, and either may have got the model first.
  const takeOver = other.button('Use this tab');
  await expect(takeOver.or(other.modelButton.filter({ hasText: /[CG]PU/ }))).toBeVisible();
  if (await takeOver.isVisible()) await takeOver.click();
  await writeSlowly();
  await other.composer.fill('Unsent');
  await page.evaluate(async () => {
    localStorage.setItem('probe-by-hand', 'Mine');
    localStorage.setItem('another-app', 'Theirs');
    await (await caches.open('webllm/model')).put('/another-app', new Response('weights'));
  });
  await openYourData(app);
  await app.button('Erase').click();
  await app.button('Erase all').click();
  for (const tab of [page, other.page]) {
    await expect(noticesOf(tab)).toContainText('Everything has been erased');
    expect(await tab.evaluate(whatIsLeft)).toEqual({
      rows: 0,
      models: [],
      caches: ['webllm/model'],
      keys: ['another-app', 'second-thought:era', 'second-thought:era'],
    });
  }
});

async function whatIsLeft() {
  const settled = <T>(request: IDBRequest<T>) =>
    new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
  const db = await settled(indexedDB.open('second-thought'));
  let rows = 0;
  for (const name of db.objectStoreNames) {
    rows += await settled(db.transaction(name).objectStore(name).count());
  }
  const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('models');
  return {
    rows,
    models: await Array.fromAsync(folder.keys()),
    caches: await caches.keys(),
    keys: [localStorage, sessionStorage].flatMap((storage) => Object.keys(storage).sort()),
  };
}

test('an imported chat stays text, and is exported again', async ({ app, page, context, tiny }) => {
  const bait = `${tiny.url}bait`;
  const image = `<img src="${bait}" onerror="self.ran=1">`;
  const hostile = `${image} <script>self.ran=1</script> [a](javascript:self.ran=1) ![b](${bait})`;
  const chopped = hostile.match(/.{1,3}/g)!.map((part): [string, number] => [part, 1]);
  const stages = [
    stageOf('draft', chopped),
    stageOf('critique', chopped),
    stageOf('revise', chopped.slice(1), { parentId: 'critique' }),
  ];
  stages[0].tokens[0].alternatives[1].text = image;
  const trace = traceOf(stages, { outcome: { kind: 'offered', reason: image } });
  const chat = chatOf([question('q', null, hostile), reply('r', 'q', trace)], {
    title: '<img src=bait>',
  });
  const requested: string[] = [];
  context.on('request', (request) => requested.push(request.url()));

  await openYourData(app);
  await choose(app, 'Import', 'chat.json', Buffer.from(await writeConversation(chat).text()));
  await expect(app.version()).toContainText(image);
  // In the draft, the critique and the reason.
  await expect.poll(async () => (await app.replies.innerText()).split(image).length - 1).toBe(3);
  await app.version().locator('[data-mark="0"]').click();
  await expect(page.getByRole('dialog')).toContainText('onerror=');
  await expect(page.locator('body').locator('[src*=bait], script, [href^=javascript]')).toHaveCount(
    0,
  );
  expect(await page.evaluate('self.ran')).toBeUndefined();
  await page.keyboard.press('Escape');

  async function exportAs(format: RegExp) {
    await chatsOf(page).hover();
    await app.button('Export chat').click();
    return download(app, format);
  }
  const markdown = await exportAs(/^Markdown/);
  expect(markdown.name).toBe('chat-img-src-bait.md');
  expect(String(markdown.buffer)).toContain(`#### Critique\n\n\`\`\`text\n${hostile}\n\`\`\``);
  const json = await exportAs(/^JSON/);
  await openYourData(app);
  await choose(app, 'Import', json.name, json.buffer);
  await expect(chatsOf(page)).toHaveText([chat.title, chat.title]);
  await expect(app.version()).toContainText(image);

  expect(requested).not.toHaveLength(0);
  expect(requested.filter((url) => url.includes('bait'))).toEqual([]);
});

test('the released database is upgraded when the app opens', async ({ app, page, tiny }) => {
  await page.goto(new URL('icon.svg', tiny.url).href);
  const released = await readFile('src/store/fixtures/version-5/database.json', 'utf8');
  await page.evaluate(async (json) => {
    const bytes = (base64: string) => Uint8Array.from(atob(base64), (one) => one.charCodeAt(0));
    const dump = JSON.parse(json, (_key, value) => (value?.$bytes ? bytes(value.$bytes) : value));
    await new Promise((done) => (indexedDB.deleteDatabase(dump.name).onsuccess = done));
    const opening = indexedDB.open(dump.name, dump.version);
    opening.onupgradeneeded = () => {
      for (const { name, indexes, rows, ...options } of dump.stores) {
        const store = opening.result.createObjectStore(name, options);
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        for (const row of rows) store.add(row);
      }
    };
    await new Promise((done) => (opening.onsuccess = done));
    opening.result.close();
  }, released);

  await page.goto(tiny.url);
  await expect(chatsOf(page)).toHaveText(['Capitals and sums']);
  expect(await app.saved('traceFacts')).toEqual([]);
  expect(await app.saved('tuningRows')).toMatchObject([{ betterBy: ['check'] }]);
});
