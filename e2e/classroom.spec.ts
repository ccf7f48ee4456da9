import { expect, type Locator, type Page } from '@playwright/test';
import { readFile } from 'node:fs/promises';
import { altered } from '../src/lab/probes/testing/class.ts';
import { test } from './support/app.ts';
import { Probes } from './support/probes-page.ts';
import { expectUsable } from './support/usable.ts';

async function drop(page: Page, files: Record<string, string>) {
  const dataTransfer = await page.evaluateHandle((texts) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(texts)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.getByText('Or drop').dispatchEvent('drop', { dataTransfer });
}

async function savedBy(page: Page, button: Locator) {
  const saving = page.waitForEvent('download');
  await button.click();
  return readFile(await (await saving).path(), 'utf8');
}

test('a link fills the form, and what students hand in merges', async ({ app, page, tiny }) => {
  const lab = new Probes(app);
  await lab.begin('tiny/llama');
  await lab.untick('“Wait, I made a mistake”', 'Answer now');
  await page.getByLabel('Items', { exact: true }).fill('2');
  await page.getByLabel('New tokens').fill('2');
  await app.button('Share').click();
  await page.getByRole('radio', { name: 'A sample each' }).check();
  await expect(lab.dialog).toContainText('a sample of their own, of 2 items');
  const link = await page.getByLabel('Link', { exact: true }).inputValue();

  await page.goto(link.slice(0, -20));
  await expect(page.getByRole('alert')).toContainText('This link is cut off');
  await page.goto(link);
  await expect(lab.section('A shared set-up')).toContainText('tiny/llama');
  await expect(page.getByLabel('Seed')).not.toHaveValue('0');
  expect(tiny.hub.requests).toEqual([]);
  await app.button('Run').click();
  await lab.finished();
  await app.button('Share').click();
  await expect(page.getByLabel('Link', { exact: true })).toHaveValue(/#\/probes\/.{50}/);
  await app.button('Close').click();
  await app.button('Hand in').click();
  await page.getByLabel('Your name').fill('<b>Ann</b>');
  const anns = await savedBy(page, app.button('Save the file'));

  const run = JSON.parse(anns);
  const overruled = !run.results[0].wrong.continuations[1].classified;
  const another = (id: string, changes: object, results = run.results) =>
    JSON.stringify({ probe: { ...run.probe, id, ...changes }, results });
  await page.goto(`${tiny.url}#/probes/class`);
  await drop(page, {
    'stray.json': another('stray', { maxTokens: 9 }),
    'ann.json': anns,
    'ann again.json': anns,
    'torn.json': anns.slice(0, 300),
    'unfinished.json': another('bo', {}, altered(run, 1, { overruled }).results.slice(0, 1)),
  });
  await expect(page.getByRole('alert')).toContainText('torn.json is cut off');
  await expect(page.getByText('counted once: ann again.json')).toBeVisible();

  await page.reload();
  await expect(lab.section('Left out: another set-up')).toContainText(/stray\.json.*new tokens/s);
  await expect(lab.section('The class')).toContainText('2 students finished 3 items');
  await expect(lab.section('Where labels disagree')).toContainText('(1): <b>Ann</b>');
  await expectUsable(page);
  await (await lab.figure('“Wait,”', 'Items', 'Pooled metrics')).click();
  await expect(lab.items).toHaveCount(2);
  await lab.items.first().click();
  await expect(lab.dialog.getByRole('article', { name: '“Wait,”' })).toContainText('Ann');
  await page.keyboard.press('Escape');
  await app.button('Export').click();
  const chart = await savedBy(page, page.getByRole('menuitem', { name: 'Chart as SVG' }));
  expect(chart).toContain('&lt;b&gt;Ann');

  await app.button('Remove unfinished.json').click();
  await app.button('Remove 1 file', lab.section('Files')).click();
  await app.button('Remove', lab.dialog).click();
  await expect.poll(() => app.saved('classFiles')).toHaveLength(1);
});

test('a shared problem asks before it takes the place of edits', async ({ app, page, tiny }) => {
  const question = page.getByLabel('Question', { exact: true });
  await page.goto(`${tiny.url}#/probes/hand`);
  await question.fill('The teacher’s question');
  await app.button('Share').click();
  const link = await page.getByLabel('Link', { exact: true }).inputValue();
  const file = await savedBy(page, app.button('Save as a file'));
  await page.keyboard.press('Escape');

  await app.button('Reset this problem').click();
  await page.goto(link);
  await expect(question).toHaveValue('The teacher’s question');

  await question.fill('My own question');
  await page.getByRole('link', { name: 'Class', exact: true }).click();
  await new Probes(app).choose('Open a set-up file', {
    name: 'set-up.json',
    mimeType: 'application/json',
    buffer: Buffer.from(file),
  });
  await app.button('Open the shared problem').click();
  await expect(question).toHaveValue('The teacher’s question');
  await app.button('Bring back my edits').click();
  await expect(question).toHaveValue('My own question');
});
