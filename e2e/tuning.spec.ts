import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { tinyAdapter } from '../src/engine/testing/tiny-adapters.ts';
import { writeFiles } from '../src/engine/testing/tiny-model.ts';
import { test } from './support/app.ts';
import { Experiments } from './support/experiments-page.ts';
import { expectUsable } from './support/usable.ts';

const textFile = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

test('rows are gathered, reviewed, scored and exported, and an adapter is tried on them', async ({
  app,
  page,
}, info) => {
  const lab = new Experiments(app);
  const rows = page.getByRole('list', { name: 'Rows' }).getByRole('listitem');
  const source = (name) => page.getByRole('radio', { name, exact: true }).check();
  const openScreen = () => page.getByRole('link', { name: 'Tuning', exact: true }).click();
  const openSet = () =>
    openScreen().then(() => page.getByRole('link', { name: /^Data set 1/ }).click());

  await openScreen();
  await expect(page.getByText('No data sets yet')).toBeVisible();
  await lab.choose('Open a saved data set', textFile('rows.jsonl', '{"id": 1}'));
  await expect(page.getByRole('alert')).toContainText('rows.jsonl, line 1');
  await app.button('New data set').click();
  await app.button('Add from my chats').click();
  await expect(page.getByText('No reply has been revised or rated yet')).toBeVisible();

  await page.getByRole('link', { name: 'New chat' }).click();
  await app.start('tiny/llama', 8);
  await app.reflect('Off');
  await app.ask('Name a fish.');
  await app.button('Bad answer').click();
  await openSet();
  await app.button('Add from my chats').click();
  await expect(rows).toContainText([/Name a fish.*· bad/s]);

  await page.getByRole('link', { name: 'Name a fish.' }).click();
  await app.button('Good answer').click();
  await openSet();
  await expect(rows).toContainText([/· good/]);

  await app.button('Edit', rows).click();
  await lab.dialog.getByLabel('Critique').fill('Half written');
  await page.mouse.click(5, 5);
  await expect(lab.dialog.getByRole('alert')).toContainText('Your changes are not saved');
  await page.goBack();
  await page.goForward();
  await expect(lab.dialog.getByLabel('Critique')).toHaveValue('Half written');
  await lab.dialog.getByLabel('Verdict on the answer').selectOption('Bad');
  await app.button('Save').click();
  await expect(rows).toContainText([/· bad.*Half written/s]);

  const improve = async (text) => {
    await app.button('Edit', rows.first()).click();
    await lab.dialog.getByLabel('Improved answer', { exact: true }).fill(text);
    await app.button('Save').click();
  };
  await improve('A <b>cod</b>.');
  await expect(app.button('Save DPO: 0 examples')).toBeDisabled();
  await app.button('Score 1 row').click();
  await expect(rows.first()).toContainText(/IFD \d+\.\d\d · r-IFD/);
  await improve('A <b>carp</b>.');
  await expect(rows.first()).not.toContainText('IFD');
  await rows.getByLabel('The improved answer is better').click();
  const download = page.waitForEvent('download');
  await app.button('Save DPO: 1 example').click();
  expect(JSON.parse(await readFile(await (await download).path(), 'utf8'))).toMatchObject({
    prompt: expect.arrayContaining([{ role: 'user', content: 'Name a fish.' }]),
    chosen: [{ role: 'assistant', content: 'A <b>carp</b>.' }],
  });

  await source('A file');
  await lab.choose('Choose a file', textFile('sums.csv', 'Question;Answer\n1+1?;2\n;3\n2+2?;4'));
  await page.getByLabel('Go on without this row').check();
  await page.getByLabel('Token limit').fill('8');
  await openSet();
  await expect(page.getByLabel('Token limit')).toHaveValue('8');
  await app.hinderModel({ msPerToken: 20 });
  await app.button('Build rows').click();
  await app.button('Pause').click();
  await expect(app.button('Resume')).toBeVisible();
  await page.reload();
  await app.button('Resume').click();
  await expect(rows).toHaveCount(3);
  await app.button('Drop', rows.last()).click();
  await expect(app.button('Save GRPO: 2 examples')).toBeVisible();

  const adapter = tinyAdapter('plain', { base_model_name_or_path: 'tiny/llama' });
  await lab.choose('Open a model folder', writeFiles(info.outputPath('lora'), adapter));
  await app.button('Measure the loss').click();
  const losses = page.getByRole('table', { name: 'Loss' }).getByRole('cell');
  await expect(losses).toHaveText(Array(4).fill(/^\d+\.\d{3}$/));
  expect(new Set(await losses.allInnerTexts()).size).toBe(4);
  await expectUsable(page);

  await app.button('Compare lora with llama').click();
  await expect(lab.section('Models').getByRole('checkbox', { checked: true })).toHaveCount(2);
  await lab.run({ items: 1, tokens: 2 });
  await lab.finished();
  await openSet();
  await source('An experiment');
  await app.button('Add its results').click();
  await expect(page.getByText(/^[12] rows? added/)).toBeVisible();
  // With rows of a built-in task, the comparison starts by itself.
  await app.button('Compare lora with llama').click();
  await expect(lab.progress).toBeVisible();
  await expect(page.getByText('word-problems, unseen items').first()).toBeVisible();
});
