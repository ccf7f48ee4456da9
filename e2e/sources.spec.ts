import { expect, type Page } from '@playwright/test';
import { column, makePdf } from '../src/reflection/retrieval/documents/testing/make-pdf.ts';
import { EMBEDDER } from '../src/engine/external/embeddings/spec.ts';
import { sayOnly, test, type App } from './support/app.ts';
import { serveEmbedder } from './support/embedder.ts';
import { expectUsable } from './support/usable.ts';

const SENTENCE = 'Dogs travel free on every ferry.';
const GUIDE = makePdf([
  column(['The lighthouse was built in 1874.', '<93fa967b8cea>']),
  column(['Bicycles cost four euros. Dogs travel free on ev-', 'ery ferry.']),
]);

function attach(page: Page, files: Record<string, Uint8Array | string>) {
  return page.locator('[data-sources]').setInputFiles(
    Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: '',
      buffer: Buffer.from(content),
    })),
  );
}

const shelfOf = ({ page }: App) =>
  page.getByRole('list', { name: 'Attached files' }).getByRole('listitem');

test('a PDF is searched by meaning, cited by page, and still cited once it is removed', async ({
  app,
  page,
  tiny,
}) => {
  sayOnly(tiny, `${SENTENCE} `);
  await serveEmbedder(tiny.hub);
  await attach(page, { 'guide.pdf': GUIDE });
  await app.start('tiny/llama', 1);
  await app.reflect('Off');
  await expect.poll(async () => (await app.saved('sources'))[0]?.vectors).toBeTruthy();

  await app.ask('Must I pay for my puppy?');
  const { input } = await app.lastDraft();
  expect(input).toContain(SENTENCE);
  expect(input).not.toContain('lighthouse');
  await app.button('Source 1').first().click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('guide.pdf · page 2');
  await expect(dialog.locator('mark')).toHaveText(SENTENCE);
  await expectUsable(page);
  await app.button('Close').click();

  await app.button('guide.pdf').click();
  await expect(dialog).toContainText('日本語');
  await app.button('Close').click();
  await app.button('Remove guide.pdf').click();
  await expect(shelfOf(app)).toHaveCount(0);
  await expect.poll(() => app.saved('sources')).toEqual([]);
  await page.reload();
  await app.button('Source 1').first().click();
  await expect(dialog).toContainText(SENTENCE);
});

test('files that cannot be read say why, and a dropped one holds the answer to its words', async ({
  app,
  page,
  tiny,
}) => {
  sayOnly(tiny, 'It was built in 1891. ');
  delete tiny.hub.repositories[EMBEDDER.id];
  await attach(page, {
    'scan.pdf': makePdf([[]]),
    'locked.pdf': makePdf([column(['Secret'])], { encrypted: true }),
    'letter.docx': 'PK',
  });
  await app.start('tiny/llama', 1);
  await expect(page.getByRole('alert').filter({ hasText: /\.(pdf|docx)/ })).toContainText([
    /scan.pdf has no text: it is a scan.*OCR/,
    /locked.pdf is encrypted.*copy without one/,
    /letter.docx is damaged.*again/,
  ]);

  const dataTransfer = await page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File(['# Lighthouse\n\nIt was built in 1874.'], 'notes.md'));
    return dropped;
  });
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await app.ask('When was the lighthouse built?');
  await expect(app.replies).toContainText('The number “1891” is not in the passages.');
  await expect(app.replies).toContainText('No support for this answer was found');
  await expect(app.button('Search by words only')).toBeVisible();
  await expect(shelfOf(app)).toHaveText(['notes.md']);
  await expectUsable(page);
});
