import { expect } from '@playwright/test';
import { mkdir, writeFile } from 'node:fs/promises';
import { EMBEDDER } from '../src/engine/external/embeddings/spec.ts';
import { sayOnly, type App } from './support/app.ts';
import { Experiments } from './support/experiments-page.ts';
import { leaksIn, MARKER } from './support/leaks.ts';
import { Probes } from './support/probes-page.ts';
import { startRecorder, type Seen } from './support/recorder.ts';
import { offlineSign, test } from './support/static-host.ts';

const MODEL = 'tiny/llama';
// Its every token: code to colour, maths to typeset, and an answer for Python to mark.
const SAYING = 'assert f(7) == 8\n\n$\\vec{x}$\n\n```python\nx = 1\n```\n\n';

function file(name: string, text: string) {
  return { name, mimeType: 'text/plain', buffer: Buffer.from(text) };
}

async function chat(app: App) {
  await app.page.getByRole('link', { name: 'New chat' }).click();
  await app.ask(`Is ${MARKER} a secret?`);
  await expect(app.replies).toContainText(['Every draft is reviewed']);
  await expect(app.version().locator('.katex').first()).toBeVisible();
  await expect(app.version().locator('pre [style*=color]').first()).toBeVisible();
}

async function sourceAndNote(app: App) {
  const { page } = app;
  await page.locator('[data-sources]').setInputFiles(file(`${MARKER}.txt`, `${MARKER} is here.`));
  await expect.poll(async () => (await app.saved('sources'))[0]?.vectors).toBeTruthy();
  await app.button('Bad answer').first().click();
  await app.button('Add a note').click();
  await page.getByLabel('Note', { exact: true }).fill(`It is ${MARKER}.`);
  await page.keyboard.press('Enter');
  await expect.poll(() => app.saved('memories')).toHaveLength(1);
}

async function experimentWithSql(app: App) {
  const folder = test.info().outputPath('databases');
  await mkdir(`${folder}/pets`, { recursive: true });
  await writeFile(`${folder}/pets/schema.sql`, 'CREATE TABLE cats (name TEXT);');
  await writeFile(`${folder}/pets/cats.csv`, `name\n${MARKER}\n`);
  const executed = async () =>
    (await app.saved('stages')).filter(({ stage }) => stage === 'execute');
  const before = (await executed()).length;

  const lab = new Experiments(app);
  await lab.begin(MODEL);
  await app.page.getByRole('radio', { name: 'Your own' }).check();
  const questions = `question,query,db_id\nWho is ${MARKER}?,SELECT name FROM cats,pets`;
  await lab.choose('Choose a file', file(`${MARKER}.csv`, questions));
  await lab.choose('Choose a folder of databases', folder);
  await expect(lab.section('Questions')).toContainText('.csv: 1 question');
  await lab.tick('rounds', 'Running the SQL');
  await lab.run({ items: 1, tokens: 2 });
  await lab.finished();
  expect(await executed()).toHaveLength(before + 1);
}

async function probeWithPython(app: App) {
  const lab = new Probes(app);
  await lab.begin(MODEL);
  await app.page.getByRole('radio', { name: 'File or data set' }).check();
  const row = { code: 'def f(x):\n    return x + 1', input: '6', output: '8', messy_cot: MARKER };
  await lab.choose('Choose a file', file('code.jsonl', JSON.stringify(row)));
  await app.page.getByLabel('Protocol').selectOption('code-input');
  await lab.untick('No trigger', '“Wait, I made a mistake”', 'Answer now');
  await lab.run({ items: 1, tokens: 2 });
  await lab.finished();
  // Only Python can tell that 7 is a right input too.
  await expect(await lab.figure('“Wait,”', 'Right', 'Outcomes')).toHaveText('1');
}

async function probeByHand({ page }: App) {
  await page.evaluate("location.hash = '#/probes/hand'");
  await page.getByLabel('Question', { exact: true }).fill(`How many ${MARKER}?`);
  await page.getByLabel('Chain of thought', { exact: true }).fill(`${MARKER} is 2 + 2 = 5.`);
  await page.getByLabel('New tokens', { exact: true }).fill('2');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  const result = page.getByRole('region', { name: 'What the model made of it' });
  await expect(result).toContainText(MARKER);
  await expect(page.getByRole('button', { name: 'Run', exact: true })).toBeVisible();
}

async function lesson({ page }: App, title: RegExp) {
  await page.getByRole('link', { name: 'Lessons', exact: true }).click();
  await page.getByRole('link', { name: title }).click();
  await expect(page.getByRole('region', { name: 'Recording' })).toBeVisible();
}

async function backUp(app: App) {
  await app.button('Settings').click();
  await app.page.getByRole('tab', { name: 'Your data' }).click();
  await Promise.all([app.page.waitForEvent('download'), app.button('Back up').click()]);
  await expect(app.page.getByRole('dialog')).toContainText('has been checked');
  await app.button('Close').click();
}

test('a full tour sends nothing that was typed, and works again with no network', async ({
  visitor: app,
  host,
  page,
  context,
}) => {
  sayOnly(host, SAYING);
  // The two servers see all that reaches them. The browser also tells of what is aimed elsewhere.
  const aimed: Seen[] = [];
  context.on('request', (request) => {
    const [method, url, body] = [request.method(), request.url(), request.postData() ?? ''];
    if (!url.startsWith('blob:')) aimed.push({ method, url, headers: {}, body });
  });
  const leaks = () =>
    leaksIn([...host.site.seen, ...host.hubFront.seen, ...aimed], host, [MODEL, EMBEDDER.id]);

  await page.goto(host.url, { waitUntil: 'commit' });
  await app.start(MODEL, 2);
  await app.configure({ 'System prompt': `Guard ${MARKER}.` });
  await app.reflect('Critique');
  await test.step('chat', () => chat(app));
  await test.step('a source and a memory', () => sourceAndNote(app));
  await test.step('an experiment with SQL', () => experimentWithSql(app));
  await test.step('a probe with Python', () => probeWithPython(app));
  await test.step('a probe by hand', () => probeByHand(app));
  await test.step('a lesson', () => lesson(app, /^Entropy/));
  await test.step('the models', async () => {
    await page.getByRole('link', { name: 'Models', exact: true }).click();
    await expect(page.getByRole('group', { name: 'Offline use' })).toContainText('Ready offline');
  });
  await test.step('a backup', () => backUp(app));
  expect(host.hub.downloads).not.toEqual([]);
  expect(leaks()).toEqual([]);

  await test.step('with no network', async () => {
    await expect(offlineSign(app)).toHaveText('Ready offline');
    host.setOnline(false);
    await context.setOffline(true);
    await page.reload();
    await chat(app);
    await experimentWithSql(app);
    await probeWithPython(app);
    await lesson(app, /^The gate/);
    await expect(offlineSign(app)).toHaveText('Ready offline');
    expect([...leaks(), ...host.violations]).toEqual([]);
  });

  await test.step('a planted leak is seen, and one to another origin is blocked', async () => {
    host.setOnline(true);
    await context.setOffline(false);
    const elsewhere = await startRecorder((_, response) => response.end());
    const worker = page.workers().findLast((each) => each.url().includes('model.worker'))!;
    const send = (url: string) => fetch(url).then(Boolean, () => false);
    const isRefused = (what: string) => expect.poll(() => host.violations.join()).toContain(what);
    expect(await worker.evaluate(send, `${elsewhere.origin}/worker`)).toBe(false);
    await isRefused(`connect-src ${elsewhere.origin}/worker`);
    // The page may reach a model server at localhost or 127.0.0.1, and under no other name.
    const renamed = `http://elsewhere.localhost:${new URL(elsewhere.origin).port}/page`;
    expect(await page.evaluate(send, renamed)).toBe(false);
    await isRefused(`connect-src ${renamed}`);
    const load = (src: string) =>
      new Promise((onerror) => Object.assign(new Image(), { onerror, src })).then(Boolean);
    await page.evaluate(load, `${elsewhere.origin}/image`);
    const write = () => void (document.body.innerHTML = '<p>Live markup</p>');
    await expect(page.evaluate(write)).rejects.toThrow('TrustedHTML');
    await isRefused('require-trusted-types-for');
    expect(elsewhere.seen).toEqual([]);
    elsewhere.close();
    host.violations.length = 0;

    const planted = `${host.url}?${btoa(`I said ${MARKER}`)}`;
    await worker.evaluate(
      ([url, body]) =>
        fetch(url, { method: 'POST', body, headers: { 'x-note': '1' } }).then(Boolean),
      [planted, 'scrambled'],
    );
    const kinds = ['marker', 'address', 'body', 'header'];
    expect(leaks()).toEqual(expect.arrayContaining(kinds.map((kind) => `${kind}: ${planted}`)));
  });
});
