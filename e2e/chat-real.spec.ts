import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, expect, test, type BrowserContext } from '@playwright/test';
import { EXAMPLE_PROMPTS } from '../src/ui/recorded/example-prompts.ts';
import { App } from './support/app.ts';

const DOUBTED = EXAMPLE_PROMPTS.find(({ hint }) => hint.includes('doubt'))!.prompt;
// A guess that was asked for is not withheld.
const QUESTION = `Take a guess: ${DOUBTED}`;
const LOAD_MS = 480_000;
const REPLY_MS = 120_000;

// One profile on disk serves both tests, so the model is downloaded and converted once.
test.describe.configure({ mode: 'serial', timeout: 600_000 });
let profile: string;
let browser: BrowserContext;
test.beforeAll(async () => void (profile = await mkdtemp(join(tmpdir(), 'second-thought-'))));
test.afterEach(() => browser.close());
test.afterAll(() => rm(profile, { recursive: true, force: true }));

async function launch({ offline }: { offline: boolean }) {
  const { launchOptions, baseURL } = test.info().project.use;
  browser = await chromium.launchPersistentContext(profile, {
    ...launchOptions,
    offline,
    reducedMotion: 'reduce',
  });
  const [page] = browser.pages();
  await page.goto(baseURL!);
  return new App(page);
}

async function expectKept(app: App) {
  await expect(app.questions).toContainText([QUESTION]);
  await expect(app.version('draft')).toBeVisible();
  await expect(app.button('Good answer').last()).toHaveAttribute('aria-pressed', 'true');
  await expect(app.button('Note: Closer')).toBeVisible();
}

test('a real model downloads, doubts, and is checked at one press; a reload keeps it all', async () => {
  const app = await launch({ offline: false });
  const { page } = app;
  await app.modelButton.click();
  await app.button(/^SmolLM2 135M/, page.getByRole('dialog')).click();
  await expect(page.getByRole('progressbar', { name: /^Downloading/ })).toBeVisible();
  await app.send(QUESTION);
  await app.modelReady(LOAD_MS);

  const streaming = page.locator('[data-version=draft][aria-busy=true]');
  await expect(streaming.locator('[data-mark]').nth(2)).toBeVisible();
  await app.finished(REPLY_MS);
  await expect(app.replies).toContainText([/above the threshold/]);
  await expect(page.getByRole('log')).toContainText('A guess.');
  await expect(app.replies.locator('.doubtful').first()).toBeVisible();
  const stages = await app.saved('stages');
  expect(stages.map(({ stage }) => stage).join(' ')).toBe('draft check gate');
  await app.button('Check it').click();
  await expect(app.replies).toContainText(/fresh attempt/, { timeout: REPLY_MS });
  await app.finished(REPLY_MS);
  await expect(app.button('Check it')).toBeHidden();
  expect(stages[0].model).toMatchObject({ id: 'HuggingFaceTB/SmolLM2-135M-Instruct' });
  expect(await page.evaluate('crossOriginIsolated')).toBe(true);

  await app.button('Good answer').last().click();
  await app.button('Add a note').click();
  await page.keyboard.type('Closer\n');
  await expectKept(app);
  const texts = await page.locator('[data-version]').getByRole('group').allTextContents();
  await expect(app.button('Ready offline')).toBeVisible();
  await page.reload();
  await expectKept(app);
  await expect(page.locator('[data-version]').getByRole('group')).toHaveText(texts);
  // A browser that quits in the middle of a load looks like a crash to the next start.
  await app.modelReady(LOAD_MS);
});

test('with the network off, it starts, shows that chat and answers another', async () => {
  const app = await launch({ offline: true });
  expect(await app.page.evaluate("fetch('hub/mirror.json').catch(() => 'off')")).toBe('off');
  await app.page.getByRole('link', { name: QUESTION }).click();
  await expectKept(app);

  await app.page.getByRole('link', { name: 'New chat' }).click();
  await expect(app.replies).toHaveCount(0);
  await app.send(DOUBTED);
  await app.finished(REPLY_MS);
  await expect(app.version('revise')).toHaveText('I don’t know.');
  await expect(app.version('draft')).toBeHidden();
  await app.button('Show the guess').click();
  await expect(app.version('draft')).toContainText(/\d/);

  await app.page.getByRole('link', { name: 'New chat' }).click();
  await app.configure({ 'Longest answer': '16' });
  await app.reflect('Critique');
  await app.send('What is the capital of France?');
  await app.finished(REPLY_MS);
  await expect(app.replies).toContainText([/Paris.*Every draft is reviewed/s]);
});
