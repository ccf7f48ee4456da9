import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { makeXlsx } from '../src/reflection/retrieval/documents/testing/make-office.ts';
import { Experiments } from './support/experiments-page.ts';
import { offlineSign, test } from './support/static-host.ts';

const picked = (name: string, content: Uint8Array | string) => ({
  name,
  mimeType: '',
  buffer: Buffer.from(content),
});

test('what Word, Excel and a browser save is read offline, and fetches nothing', async ({
  visitor: app,
  host,
  page,
}) => {
  await page.goto(host.url, { waitUntil: 'commit' });
  await expect(app.composer).toBeVisible();
  await app.start('tiny/llama', 1);
  await expect(offlineSign(app)).toHaveText('Ready offline');
  host.setOnline(false);
  const requested: string[] = [];
  page.context().on('request', (request) => requested.push(request.url()));

  const bait = `${host.url}bait`;
  const sources: [string, Uint8Array | string, string][] = [
    [
      'lease.docx',
      readFileSync('src/reflection/retrieval/documents/fixtures/lease.docx'),
      '2. No noise',
    ],
    ['fees.xlsx', makeXlsx({ Fees: [['Tax', { t: 'n', v: 0.2, z: '0%' }]] }), '| Tax | 20% |'],
    ['page.html', `<img src="${bait}"><script src="${bait}"></script>Tea &amp; cake`, 'Tea & cake'],
    ['menu.txt', Buffer.from('A caf\xe9\x92s tea is \x803.', 'latin1'), 'A café’s tea is €3.'],
    ['notes.txt', Buffer.from('\ufeff2**10 × 2', 'utf16le'), '2**10 × 2'],
  ];
  const files = sources.map(([name, content]) => picked(name, content));
  await page.locator('[data-sources]').setInputFiles(files);
  for (const [name, , text] of sources) {
    await app.button(name).click();
    await expect(page.getByRole('dialog')).toContainText(text);
    await app.button('Close').click();
  }
  expect(requested).not.toContain(bait);

  const lab = new Experiments(app);
  await lab.list();
  await page.getByRole('link', { name: 'New experiment' }).click();
  await page.getByRole('radio', { name: 'Your own' }).check();
  for (const [name, text] of [
    ['quiz.xlsx', 'Café price?'],
    ['cp1252.csv', 'What’s two?'],
  ]) {
    await lab.choose('Choose a file', `src/lab/tasks/files/fixtures/${name}`);
    await expect(page.getByRole('table', { name: 'Preview' })).toContainText(text);
  }
});
