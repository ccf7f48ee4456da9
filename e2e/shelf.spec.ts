import { mkdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { readReferences } from '../cli/references.ts';
import { startServer } from '../cli/server/server.ts';
import { makeZim } from '../src/reflection/retrieval/zim/testing/make-zim.ts';
import { sayOnly, test, type App } from './support/app.ts';
import { offlineSign, test as onStaticHost } from './support/static-host.ts';
import { expectUsable } from './support/usable.ts';

const SENTENCE = 'The Selm lighthouse was built in 1874.';
const QUESTION = 'When was the Selm lighthouse built?';
const ARCHIVE = makeZim(
  [
    {
      title: 'Selm lighthouse',
      html: `<script>fetch('/ran')</script><img src="/fetched"><p>${SENTENCE} &lt;img src=/shown&gt;</p>`,
    },
  ],
  { metadata: { Title: 'Coastal towns', License: 'CC0' } },
);

const openShelf = (page: Page) => page.getByRole('link', { name: 'Shelf', exact: true }).click();
const listOf = (page: Page, name: string) => page.getByRole('list', { name }).getByRole('listitem');

async function choose(app: App, button: string, files) {
  const [chooser] = await Promise.all([
    app.page.waitForEvent('filechooser'),
    app.button(button).click(),
  ]);
  await chooser.setFiles(files);
}

async function askInNewChat(app: App) {
  await app.page.getByRole('link', { name: 'New chat' }).click();
  await expect(app.replies).toHaveCount(0);
  await app.modelReady();
  await app.ask(QUESTION);
}

onStaticHost(
  'an archive is added once, and cited after a reload with no network',
  async ({ visitor: app, host, page, context }) => {
    sayOnly(host, `${SENTENCE} `);
    // As in Firefox and Safari, which keep a copy.
    await context.addInitScript('delete window.showOpenFilePicker');
    await page.goto(host.url, { waitUntil: 'commit' });
    await app.start('tiny/llama', 1);
    await app.reflect('Thorough');
    await openShelf(page);
    const files = { 'towns.zim': ARCHIVE, 'half.zim': ARCHIVE.subarray(0, 200) };
    await choose(
      app,
      'Add an archive',
      Object.entries(files).map(([name, buffer]) => ({ name, mimeType: '', buffer })),
    );
    await expect(page.getByRole('alert').filter({ hasText: 'half.zim' })).toContainText(
      'is cut short',
    );
    await expect(listOf(page, 'Archives')).toContainText(['Coastal towns']);
    await expectUsable(page);

    await expect(offlineSign(app)).toHaveText('Ready offline');
    host.setOnline(false);
    const asked: string[] = [];
    context.on('request', (request) => asked.push(request.url()));
    await page.reload();
    await askInNewChat(app);
    await expect(app.replies).toContainText('Looked up in “Selm lighthouse”');
    await app.button('Source 1').first().click();
    const dialog = page.getByRole('dialog');
    await expect(dialog.locator('mark')).toHaveText(SENTENCE);
    await expect(dialog).toContainText('<img src=/shown>');
    await expect(dialog).toContainText('From Coastal towns. Licence: CC0.');
    expect(asked.filter((url) => /\/(?:ran|fetched|shown)$/.test(url))).toEqual([]);
  },
);

test('an archive is read where it is, and named once it has gone', async ({ app, page, tiny }) => {
  sayOnly(tiny, `${SENTENCE} `);
  const bytes = await readFile('src/reflection/retrieval/zim/fixtures/xz.zim');
  // No test can work the browser's own picker, so a handle to a private file stands in for its choice.
  await page.evaluate(
    async (content) => {
      const handle = await (
        await navigator.storage.getDirectory()
      ).getFileHandle('old.zim', { create: true });
      await new Blob([new Uint8Array(content)]).stream().pipeTo(await handle.createWritable());
      Object.assign(window, { showOpenFilePicker: async () => [handle] });
    },
    [...bytes],
  );
  await app.start('tiny/llama', 1);
  await app.reflect('Thorough');
  await openShelf(page);
  await app.button('Add an archive').click();
  await expect(listOf(page, 'Archives')).toContainText(['read where it is']);
  await page.reload();
  await askInNewChat(app);
  await expect(app.button('Source 1').first()).toBeVisible();

  await page.evaluate(async () => (await navigator.storage.getDirectory()).removeEntry('old.zim'));
  await askInNewChat(app);
  await expect(app.replies).toContainText('old.zim has been moved');
  await openShelf(page);
  await expect(listOf(page, 'Archives').getByRole('alert')).toContainText('old.zim has been moved');
  await app.button('Remove old.zim').click();
  await app.button('Delete', page.getByRole('dialog')).click();
  await expect(listOf(page, 'Archives')).toHaveCount(0);
});

test('a folder serves every chat, and a server hands it to a class', async ({
  app,
  page,
  tiny,
}) => {
  sayOnly(tiny, `${SENTENCE} `);
  const folder = test.info().outputPath('notes');
  mkdirSync(folder, { recursive: true });
  const files = {
    'coast.md': SENTENCE,
    'ferry.txt': 'Dogs travel free.',
    'photo.png': 'PNG',
    'towns.zim': ARCHIVE,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  await app.start('tiny/llama', 1);
  await openShelf(page);
  await choose(app, 'Add a folder', folder);
  await expect(listOf(page, 'Documents')).toHaveText([/notes\/\s+2 files/]);
  await askInNewChat(app);
  await expect(app.replies).toContainText('Looked up in “notes/coast.md”');

  const server = await startServer({
    port: 0,
    host: '127.0.0.1',
    appFolder: resolve(process.env.SECOND_THOUGHT_TEST_BUILD ?? 'dist'),
    hubUrl: tiny.hub.url,
    cacheRoot: test.info().outputPath('cache'),
    shelf: (await readReferences([folder])).files,
  });
  try {
    await page.goto(server.url);
    await openShelf(page);
    await app.button(/^Download \d/).click();
    await expect(listOf(page, 'Archives')).toContainText(['Coastal towns']);
    await expect(listOf(page, 'Documents')).toHaveText([/2 files/]);
    await expect(page.getByText('From this server')).toBeHidden();
  } finally {
    await server.close();
  }
});
