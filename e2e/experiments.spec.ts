import { expect } from '@playwright/test';
import { mkdir, writeFile } from 'node:fs/promises';
import { App, test } from './support/app.ts';
import { Experiments } from './support/experiments-page.ts';

function csv(name: string, ...lines: string[]) {
  return { name, mimeType: 'text/csv', buffer: Buffer.from(lines.join('\n')) };
}

test('own questions are remapped, and a bad row must be seen and skipped', async ({
  app,
  page,
}) => {
  const lab = new Experiments(app);
  await lab.begin('tiny/llama', 'tiny/qwen2');
  await page.getByRole('radio', { name: 'Your own' }).check();
  await lab.choose('Choose a file', csv('book.xlsx', 'PK'));
  await expect(page.getByRole('alert')).toContainText('book.xlsx is damaged');

  const rows = ['<b>2 + 2</b>,4,Ann', '3 + 3,,Bo', '4 + 4,8,Cy', '5 + 5,10,Di'];
  await lab.choose('Choose a file', csv('quiz.csv', 'Aufgabe,Ergebnis,Name', ...rows));
  await expect(page.getByRole('alert')).toContainText('not clear which column');
  await expect(page.getByRole('alert')).not.toContainText('--');
  await page.getByLabel('Question column').selectOption({ index: 1 });
  await page.getByLabel('Answer column').selectOption({ label: 'Ergebnis (4)' });
  await expect(page.getByRole('table', { name: 'Preview' })).toContainText('<b>2 + 2</b>');
  await expect(page.getByLabel('Scored by')).toHaveValue('number');
  await expect(page.getByRole('group', { name: 'Bad rows' })).toContainText('quiz.csv, line 3');
  await expect(app.button('Run')).toBeDisabled();

  await lab.tick('Go on without this row', 'rounds', '0', '3');
  await expect(page.getByRole('list', { name: 'Arms' }).getByRole('listitem')).toHaveText([
    'none',
    'rounds (0 rounds)',
    'rounds (1 round)',
    'rounds (3 rounds)',
  ]);
  await page.getByLabel('Critic', { exact: true }).selectOption('qwen2');
  await lab.run({ items: 10, tokens: 4 });
  await lab.finished();
  await lab.expectEachItemOnce(6);
  const critics = (await app.saved('itemResults')).map(({ critic }) => critic?.id);
  expect(new Set(critics)).toEqual(new Set(['tiny/qwen2', undefined]));
  await expect(lab.section('Repeat this run')).toContainText(
    /--file quiz.csv .*--rounds 0,1,3 .*--input 'Aufgabe' --target 'Ergebnis' --skip-bad-rows/,
  );
});

test('SQL questions run on a folder of databases, with feedback from the sandbox', async ({
  app,
  page,
}) => {
  const folder = test.info().outputPath('databases');
  await mkdir(`${folder}/pets`, { recursive: true });
  await writeFile(`${folder}/pets/schema.sql`, 'CREATE TABLE cats (name TEXT);');
  await writeFile(`${folder}/pets/cats.csv`, 'name\nTom\n');
  await writeFile(`${folder}/unused.sqlite`, 'No question asks about this, so it is not opened.');

  const lab = new Experiments(app);
  await lab.begin('tiny/llama');
  await page.getByRole('radio', { name: 'Your own' }).check();
  const questions = ['How many?,SELECT count(*) FROM cats,pets', 'Who?,SELECT name FROM cats,pets'];
  await lab.choose('Choose a file', csv('pets.csv', 'question,query,db_id', ...questions));
  await expect(lab.section('Questions')).toContainText('for want of a database');
  await lab.choose('Choose a folder of databases', folder);
  await expect(lab.section('Questions')).toContainText('pets.csv: 2 questions');
  await lab.tick('rounds', 'Running the SQL');
  await lab.run({ items: 2, tokens: 6 });
  await lab.finished();
  const stages = await app.saved('stages');
  expect(stages.filter(({ stage }) => stage === 'execute')).toHaveLength(2);
  expect(stages[0].input).toContain('CREATE TABLE cats');
});

test('budgets, gates and thinking join the grid, and a run on a budget ends', async ({
  app,
  page,
}) => {
  const lab = new Experiments(app);
  await lab.begin('tiny/llama');
  await expect(page.getByLabel('Budgets to try')).toBeHidden();
  await lab.tick(/^auto/, /^wait/);
  await page.getByLabel('Budgets to try').fill('half');
  await expect(app.button('Run')).toBeDisabled();
  await page.getByLabel('Budgets to try').fill('50%');
  await page.getByLabel('Least thinking to try').fill('2, 9');
  await page.getByLabel('Most thinking to try').fill('4');
  await app.button('Other gates to compare').click();
  await lab.tick('Chance');
  await expect(page.getByRole('list', { name: 'Arms' }).getByRole('listitem')).toHaveText([
    'none',
    /^auto .*50% of replies, doubt gate/,
    /^auto .*50% of replies, random gate/,
    'wait (thinks at least 2, thinks at most 4)',
  ]);
  await lab.run({ items: 4, tokens: 4 });
  await lab.finished();
  await expect(lab.section('Repeat this run')).toContainText(
    /--budget 0.5 --signal doubt,random .*--least-thinking 2 --most-thinking 4/,
  );
});

test('a run pauses, gives way to chat, stays in one tab and outlasts a fault', async ({
  app,
  page,
  context,
}) => {
  const lab = new Experiments(app);
  const workers = () => page.workers().filter((each) => each.url().includes('model.worker'));
  await app.start();
  await app.reflect('Off');
  await app.hinderModel({ msPerToken: 40 });
  await lab.begin('tiny/llama');
  await page.getByRole('radio', { name: 'Arithmetic' }).check();
  await lab.tick('rounds');
  await lab.run({ items: 64, tokens: 4 });
  await expect(page.getByRole('heading', { name: 'So far' })).toBeVisible();
  await expect(page.getByText(/^About .* left$/)).toBeVisible();
  expect(workers()).toHaveLength(1);
  const address = page.url();

  await app.button('Pause').click();
  await expect(app.button('Resume')).toBeFocused();
  expect(await app.saved('itemResults')).toHaveLength(await lab.done());
  const other = new App(await context.newPage());
  await other.page.goto(address);
  await expect(other.button('Resume')).toBeVisible();
  await app.button('Resume').click();
  await expect(other.page.getByText('Running in another tab')).toBeVisible();
  await expect(other.button('Resume')).toBeHidden();
  await other.page.close();

  await page.getByRole('link', { name: 'New chat' }).click();
  await app.ask('Hello');
  const traces = await app.saved('traces');
  const reply = traces.find(({ id }) => !String(id).includes(':'))!;
  const draft = (await app.saved('stages')).find(({ traceId }) => traceId === reply.id)!;
  // Items that were all but done may still end as the reply begins, but none begins later on.
  const [from, length] = [Number(reply.createdAt), Number(draft.latencyMs)];
  const begunDuring = traces.filter(({ createdAt }) => {
    const share = (Number(createdAt) - from) / length;
    return share > 0.6 && share < 0.95;
  });
  expect(begunDuring).toEqual([]);

  // Chat moves to another model, and the run keeps its own until that dies.
  const [running] = workers();
  await app.pickModel('tiny/qwen2');
  await expect(app.modelButton).toContainText(/qwen2.*CPU/s);
  expect(workers()).toHaveLength(2);
  await running.evaluate(() => void setTimeout(() => self.close()));
  await app.button('Show it').click();
  await expect(page.getByRole('alert')).toContainText('The model stopped running');
  await app.button('Resume').click();
  await lab.finished();
  await lab.expectEachItemOnce(64);
  await expect.poll(() => workers().length).toBe(1);
  await expect(app.modelButton).toContainText(/qwen2.*CPU/s);
});

test('a download can be cancelled, and deleting a run stops it', async ({ app, page, tiny }) => {
  const lab = new Experiments(app);
  tiny.hub.mishap = 'stall';
  await lab.begin('tiny/llama');
  await lab.run({ items: 5000, tokens: 4 });
  await expect(page.getByRole('progressbar', { name: 'Downloading llama' })).toBeVisible();
  await app.button('Cancel').click();
  await expect(page.getByText('Paused', { exact: true })).toBeVisible();

  tiny.hub.mishap = null;
  tiny.hub.resume();
  await app.button('Resume').click();
  await expect(lab.progress).not.toHaveAttribute('aria-valuenow', '0');
  await lab.list();
  await expect(lab.cards).toContainText(['Running']);
  await app.button(/^Delete word-problems/).click();
  await app.button('Delete').click();
  await expect(lab.cards).toHaveCount(0);
  await expect.poll(() => page.workers().some((each) => /model/.test(each.url()))).toBe(false);
  for (const table of ['experimentPlans', 'itemResults', 'traces', 'stages']) {
    expect(await app.saved(table)).toEqual([]);
  }
});
