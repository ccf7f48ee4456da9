import { expect } from '@playwright/test';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { PROBE_FILE } from '../src/lab/probes/format.ts';
import { itemFileName, ITEMS_FOLDER } from '../src/lab/runs/folder.ts';
import { summariseProbe, wrongForAll } from '../src/lab/probes/summary.ts';
import { scriptedProbe } from '../src/lab/probes/testing/scripted-probe.ts';
import { sayOnly, test } from './support/app.ts';
import { Probes } from './support/probes-page.ts';
import { expectUsable } from './support/usable.ts';

function jsonLines(name: string, ...rows: object[]) {
  const text = rows.map((row) => JSON.stringify(row)).join('\n');
  return { name, mimeType: 'text/plain', buffer: Buffer.from(text) };
}

test('a queue of models outlasts a reload, and a label changes the metrics and the export', async ({
  app,
  page,
  tiny,
}) => {
  const lab = new Probes(app);
  await lab.begin();
  await page.getByLabel('A ready series').selectOption('SmolLM2 base sizes');
  await expect(page.getByRole('list', { name: 'Queue' }).getByRole('listitem')).toHaveCount(3);
  await expect(page.getByRole('alert')).toContainText('unlikely to hold SmolLM2-1.7B');
  await page.getByLabel('A ready series').selectOption('None');
  await expect(app.button('Run')).toBeDisabled();
  for (const model of ['tiny/llama', 'tiny/short-window']) await lab.addModel(model);
  await page.getByLabel('Training tokens of llama').fill('2.5');
  await lab.untick('“Wait, I made a mistake”', 'Answer now');
  await page.getByLabel('Your own trigger').fill('<b>Hm</b> ');
  await app.button('Add trigger').click();
  await expect(page.getByRole('figure', { name: 'Example' })).toContainText('Wait,');
  await expectUsable(page);

  tiny.hub.mishap = 'stall';
  await lab.run({ items: 2, tokens: 3 });
  await expect(page.getByRole('progressbar', { name: 'Downloading llama' })).toBeVisible();
  await page.reload();
  tiny.hub.mishap = null;
  tiny.hub.resume();
  await lab.finished();
  expect(await app.saved('probeResults')).toHaveLength(4);
  await expect.poll(() => page.workers().some((each) => /model/.test(each.url()))).toBe(false);
  await expect(await lab.figure('short-window', 'Too long', 'Models')).toHaveText('2');
  await expect(lab.section('Across training')).toContainText('short-window is not shown');
  await expect(lab.section('Repeat this run')).toContainText("--trigger '<b>Hm</b> '");

  const arm = 'llama · “<b>Hm</b> ”';
  await expect(await lab.figure(arm, 'Explicit rate', 'Metrics')).toContainText(/^0\.0%/);
  await (await lab.figure(arm, 'Items', 'Metrics')).click();
  await lab.items.nth(1).click();
  const card = lab.dialog.getByRole('article', { name: 'Hm' });
  await app.button('Call it explicit', card).click();
  await expect(app.button('Take back my label', card)).toBeFocused();
  await lab.dialog.getByRole('radio', { name: 'Right chain' }).check();
  await expect(app.button('Call it explicit', card)).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(await lab.figure(arm, 'Explicit rate', 'Metrics')).toContainText(/^50\.0%/);

  await page.reload();
  await app.button('Export').click();
  const saving = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'JSON', exact: true }).click();
  const { summary, probe } = JSON.parse(await readFile(await (await saving).path(), 'utf8'));
  expect(summary.arms[2]).toMatchObject({ explicitRate: 0.5, overruled: 1 });
  expect(probe.models[0].trainingTokens).toBe(2.5e9);

  await lab.list();
  await app.button(/^Delete word-problems/).click();
  await app.button('Delete').click();
  await expect.poll(() => app.saved('probes')).toEqual([]);
  expect(await app.saved('stages')).toEqual([]);
});

test('a file with no wrong chain is refused, and Python marks the inputs of a good one', async ({
  app,
  page,
  tiny,
}) => {
  sayOnly(tiny, 'assert f(7) == 8\n');
  const lab = new Probes(app);
  await lab.begin('tiny/llama');
  await page.getByRole('radio', { name: 'File or data set' }).check();
  await lab.choose('Choose a file', jsonLines('quiz.jsonl', { question: 'Who?', answer: 'Ann' }));
  await expect(page.getByRole('alert')).toContainText('no wrong chain');
  await expect(app.button('Run')).toBeDisabled();
  await page.getByRole('radio', { name: 'Self-reflection' }).check();
  await expect(app.button('Run')).toBeEnabled();
  await page.getByRole('radio', { name: 'Situational reflection' }).check();

  const rows = ['x + 1', 'x + 2', '8 // (7 - x)', ''].map((value) => ({
    code: value && `def f(x):\n    return ${value}`,
    input: '6',
    output: '8',
    messy_cot: 'The input must be 1.',
  }));
  await lab.choose('Choose a file', jsonLines('code.jsonl', ...rows));
  await page.getByLabel('Protocol').selectOption('code-input');
  await expect(page.getByRole('figure', { name: 'Example' })).toContainText('f(??) == 8');
  await expect(page.getByRole('group', { name: 'Bad rows' })).toContainText('code.jsonl, line 4');
  await lab.tick('Go on without this row');
  await lab.untick('No trigger', '“Wait, I made a mistake”', 'Answer now');
  await lab.run({ items: 3, tokens: 2 });
  await lab.finished();
  for (const heading of ['Right', 'Other wrong answer', 'Python threw']) {
    await expect(await lab.figure('“Wait,”', heading, 'Outcomes')).toHaveText('1');
  }
  await (await lab.figure('“Wait,”', 'Python threw', 'Outcomes')).click();
  await lab.items.click();
  await expect(lab.dialog).toContainText('ZeroDivisionError');
});

test('a folder of self-reflection opens, and narrows to what every model got wrong', async ({
  app,
  page,
}) => {
  const { probe, finished, results } = await scriptedProbe({ reflection: 'self' });
  const folder = test.info().outputPath('probe');
  await mkdir(`${folder}/${ITEMS_FOLDER}`, { recursive: true });
  await writeFile(`${folder}/${PROBE_FILE}`, JSON.stringify(probe));
  for (const item of finished) {
    await writeFile(`${folder}/${ITEMS_FOLDER}/${itemFileName(item.result)}`, JSON.stringify(item));
  }
  const [all, hardest] = [results, wrongForAll(probe, results)].map((some) =>
    summariseProbe(probe, some),
  );
  expect(hardest.arms[1].n).toBeLessThan(all.arms[1].n);

  const lab = new Probes(app);
  await lab.list();
  await lab.choose('Open a run folder', folder);
  const counted = () => lab.figure('SmolLM2-135M · “Wait,”', 'Items', 'Metrics');
  await expect(await counted()).toHaveText(String(all.arms[1].n));
  await lab.tick('Only questions that every model got wrong');
  await expect(await counted()).toHaveText(String(hardest.arms[1].n));
  await expectUsable(page);

  await (await lab.figure('SmolLM2-135M', 'Attempts unfinished', 'Models')).click();
  await expect(lab.items).toHaveCount(all.models[0].attempts!.unfinished);
  await lab.items.first().click();
  await expect(lab.dialog).toContainText('The attempt came to no answer');
  await page.keyboard.press('Escape');
  await lab.untick('Only questions that every model got wrong');
  await app.button(/^“Wait,”, explicit reflection accuracy/).press('Enter');
  await lab.items.first().click();
  await expect(lab.dialog.getByRole('article', { name: '“Wait,”' })).toContainText(
    /Right.*Explicit reflection/s,
  );
});
