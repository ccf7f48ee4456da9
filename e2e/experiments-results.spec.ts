import { expect } from '@playwright/test';
import { unzipSync } from 'fflate';
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runCli } from '../cli/testing/run-cli.ts';
import { startMockHub } from '../src/engine/testing/mock-hub.ts';
import { test, type App } from './support/app.ts';
import { Experiments } from './support/experiments-page.ts';
import { expectUsable } from './support/usable.ts';

const ARM = 'rounds (2 rounds, judge feedback)';
const [ITEMS, FIXES, BREAKS] = [16, 12, 1];
let scratch: string;
let folder: string;

// A tiny model writes nonsense. So a first run shows what each arm will answer, and those answers
// become the targets of a second, in which the arm has real fixes and breaks.
test.beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'second-thought-'));
  const hub = await startMockHub();
  const run = async (name: string, targets: string[]) => {
    const [file, out] = [join(scratch, 'quiz.json'), join(scratch, name)];
    const rows = targets.map((target, id) => ({ id, input: `<i>Riddle</i> ${id}`, target }));
    await writeFile(file, JSON.stringify(rows));
    const options =
      '--model tiny/llama --scorer exact --strategy rounds --rounds 2 --feedback judge';
    const { status, stderr } = await runCli(
      ['run', ...options.split(' '), '--max-tokens', '8', '--file', file, '--out', out],
      { HF_ENDPOINT: hub.url, SECOND_THOUGHT_CACHE: scratch },
    );
    expect(status, stderr).toBe(0);
    return out;
  };
  const targets = Array<string>(ITEMS).fill('unanswerable');
  const first = join(await run('first', targets), 'items');
  for (const name of await readdir(first)) {
    const { itemId, arms } = JSON.parse(await readFile(join(first, name), 'utf8')).result;
    if (itemId < FIXES + BREAKS) targets[itemId] = arms[itemId < FIXES ? 1 : 0].score.extracted;
  }
  folder = await run('second', targets).finally(() => hub.close());
});
test.afterAll(() => rm(scratch, { recursive: true, force: true }));

async function opened(app: App) {
  const lab = new Experiments(app);
  await lab.list();
  await lab.choose('Open a run folder', folder);
  await lab.finished();
  return lab;
}

test('a folder opens whole or not at all, doubles nothing, and runs again here', async ({
  app,
  page,
}) => {
  const lab = new Experiments(app);
  const copy = test.info().outputPath('copy');
  await cp(folder, copy, { recursive: true });
  const last = join(copy, 'items', (await readdir(join(copy, 'items'))).at(-1)!);
  await rm(last);
  await lab.list();
  await lab.choose('Open a run folder', join(copy, 'items'));
  await expect(page.getByRole('alert')).toContainText('no experiment.json');
  await lab.choose('Open a run folder', copy);
  await expect(page.getByText(`${ITEMS - 1} of ${ITEMS} items`)).toBeVisible();
  await expect(app.button('Resume')).toBeHidden();

  await writeFile(last, '{"result":');
  await lab.list();
  await lab.choose('Open a run folder', copy);
  await expect(page.getByRole('alert')).toContainText(/Nothing was opened.*is damaged/);
  expect(await app.saved('itemResults')).toHaveLength(ITEMS - 1);

  await opened(app);
  await lab.expectEachItemOnce(ITEMS);
  await page.getByRole('link', { name: 'Run again in this browser' }).click();
  await expect(page.getByRole('list', { name: 'Arms' })).toContainText(ARM);
  await expect(page.getByLabel('Items')).toHaveValue(String(ITEMS));
  await lab.run({ items: 1, tokens: 8 });
  await lab.finished();
  await lab.list();
  await expect(lab.cards).toContainText([/Finished/, /beat the plain draft.*command line/s]);
});

test('numbers and marks open their items, and items their traces', async ({ app, page }) => {
  const lab = await opened(app);
  await expect(lab.section('Verdict')).toContainText(`${ARM} beat the plain draft by 68.8 points`);
  const fixes = await lab.figure(ARM, 'Fixes');
  await expect(fixes).toHaveText(String(FIXES));
  await fixes.click();
  await expect(lab.items).toHaveCount(10);
  await app.button('Next page').click();
  await expect(lab.items).toHaveCount(FIXES - 10);
  await lab.dialog.getByLabel('Search').fill('</i> 7');
  await expect(lab.items).toHaveCount(1);
  await lab.items.click();
  await expect(lab.dialog).toContainText('<i>Riddle</i> 7');
  await expect(lab.dialog).toContainText('Right.');
  await expect(lab.dialog.locator('[data-outcome=revised]')).toBeVisible();
  await app.button(/^none/, lab.dialog).click();
  await expect(lab.dialog).toContainText('Wrong.');
  await expect(lab.dialog.locator('[data-outcome=unreflected]')).toBeVisible();
  await app.button('Back to the list').click();
  await expect(lab.items).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(fixes).toBeFocused();

  const broken = app.button('Round 1: 1 item went from right to wrong');
  await broken.press('Enter');
  await expect(lab.items).toContainText([`Riddle</i> ${FIXES}`]);
  await page.keyboard.press('Escape');
  await expect(broken).toBeFocused();
  await page.getByRole('button', { name: /^Draft: .* right$/ }).press('Enter');
  await expect(lab.items.filter({ hasText: `Riddle</i> ${FIXES}` })).toHaveCount(1);
  await page.keyboard.press('Escape');
  await page.locator('circle[data-arm="1"]').first().click();
  await expect(lab.dialog.getByLabel('Arm').locator(':checked')).toHaveText(ARM);
  await expect(lab.dialog).toContainText(`1 to 10 of ${ITEMS}`);
});

test('every export downloads', async ({ app, page }) => {
  await opened(app);
  const files: Record<string, Uint8Array> = {};
  for (const name of [/HTML/, /CSV/, /^JSON/, /lm-eval/, /SVG/, /PNG/]) {
    await app.button('Export').click();
    const saving = page.waitForEvent('download');
    await page.getByRole('menuitem', { name }).click();
    const download = await saving;
    const [saved, bytes] = [download.suggestedFilename(), await readFile(await download.path())];
    Object.assign(files, saved.endsWith('.zip') ? unzipSync(bytes) : { [saved]: bytes });
  }
  const endings = new Set(Object.keys(files).map((name) => name.split('.').at(-1)));
  expect(endings).toEqual(new Set(['html', 'csv', 'json', 'jsonl', 'svg', 'png']));
  const png = Buffer.from(files['pareto-compute.png']);
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16)]).toEqual(['PNG', 2160]);
  // An empty picture would pack far smaller.
  expect(png.length).toBeGreaterThan(100_000);
});

test('the best arm under a budget becomes the setting of chat', async ({ app, page }) => {
  await app.configure({ 'Longest answer': '8' });
  const budget = (await opened(app)).section('Best under my budget');
  for (const [limit, pick] of [
    ['0.5', 'No arm is within these limits.'],
    ['1', 'none'],
    ['', ARM],
  ]) {
    await budget.getByLabel('Most cost').fill(limit);
    await expect(budget.getByRole('status')).toHaveText(pick);
  }
  await app.button('Use in chat').click();
  await page.getByRole('link', { name: 'Go to chat' }).click();
  await app.ask('Hello');
  const reply = (await app.saved('traces')).find(({ id }) => !String(id).includes(':'));
  expect(reply).toMatchObject({ strategy: 'rounds', settings: { rounds: 2, feedback: 'judge' } });
});

test('no view has a serious axe finding, or is too wide for a phone', async ({ app, page }) => {
  const lab = await opened(app);
  await expectUsable(page);
  await app.button('See the items').click();
  await expectUsable(page);
  await lab.items.first().click();
  await expect(lab.dialog.locator('[data-outcome]')).toBeVisible();
  await expectUsable(page);
  await page.keyboard.press('Escape');
  await lab.list();
  await expectUsable(page);
  await lab.begin('tiny/llama');
  await lab.tick(/^auto/, 'rounds');
  await expectUsable(page);
  await page.getByRole('radio', { name: 'Your own' }).check();
  const buffer = Buffer.from('question,answer\n1 + 1,2\n2 + 2,');
  await lab.choose('Choose a file', { name: 'quiz.csv', mimeType: 'text/csv', buffer });
  await expect(page.getByRole('group', { name: 'Bad rows' })).toBeVisible();
  await expectUsable(page);
});
