import { expect } from '@playwright/test';
import { App, test } from './support/app.ts';

const engines = ({ page }: App) =>
  page.workers().filter((worker) => worker.url().includes('model.worker')).length;
const notice = ({ page }: App) => page.getByText('Another tab is using the models');

test('two tabs make one download, run one engine, take turns and lose nothing', async ({
  app,
  page,
  context,
  tiny,
}) => {
  await app.configure({ 'Longest answer': '500' });
  await app.reflect('Off');
  const other = new App(await context.newPage());
  await other.page.goto(tiny.url);
  const downloads: string[] = [];
  context.on('request', (request) => {
    const isWeights = /resolve.*safetensors$/.test(request.url());
    if (isWeights && request.method() === 'GET') downloads.push(request.url());
  });

  await test.step('the second tab waits, and says why', async () => {
    tiny.hub.mishap = 'stall';
    await app.pickModel('tiny/llama');
    await expect(page.getByRole('progressbar', { name: 'Downloading llama' })).toBeVisible();
    await other.pickModel('tiny/llama');
    await expect(notice(other)).toBeVisible();
    tiny.hub.mishap = null;
    tiny.hub.resume();
    await app.modelReady();
    expect([engines(app), engines(other)]).toEqual([1, 0]);
    await expect(notice(app)).toBeHidden();
  });

  await test.step('taking over ends the first tab’s reply, which keeps its text', async () => {
    await app.hinderModel({ msPerToken: 100 });
    await app.send('First tab');
    await expect(app.version()).toBeVisible();
    await other.button('Use this tab').click();
    await expect(page.getByRole('alert')).toContainText('Another tab took over');
    await expect(app.version()).toBeVisible();
    await expect(notice(app)).toBeVisible();
    await other.modelReady();
    await expect.poll(() => [engines(app), engines(other)]).toEqual([0, 1]);
  });

  await test.step('a waiting message is answered when the other tab closes', async () => {
    await other.hinderModel({ msPerToken: 100 });
    await other.send('Second tab');
    await expect(other.version()).toBeVisible();
    await app.configure({ 'Longest answer': '4' });
    await app.send('Still waiting');
    await page.getByRole('link', { name: 'Second tab' }).click();
    await expect(app.questions).toContainText(['Second tab']);
    await expect(app.version()).toBeVisible();
    await expect(app.replies.locator('[data-outcome=running]')).toBeVisible();

    await other.page.close();
    await expect(app.replies).toContainText(['The page closed before this reply was finished']);
    await expect(app.version()).toBeVisible();
    await page.getByRole('link', { name: 'First tab' }).click();
    await expect(app.replies).toHaveCount(2);
    await app.finished();
    await expect(notice(app)).toBeHidden();
  });

  const messages = await app.saved('messages');
  expect(messages.filter(({ text }) => text !== '')).toHaveLength(6);
  expect(downloads).toHaveLength(1);
});

test('settings and the chosen model follow in a tab that is already open', async ({
  app,
  context,
  tiny,
}) => {
  const other = new App(await context.newPage());
  await other.page.goto(tiny.url);
  await other.page.emulateMedia({ reducedMotion: 'reduce' });
  const dialog = await other.settings('House rules');
  await app.page.bringToFront();
  await app.configure({ 'Forbidden terms': 'cheap' }, 'House rules');
  await expect(dialog.getByLabel('Forbidden terms')).toHaveValue('cheap');
  await dialog.getByLabel('Guideline for the critic').fill('Be polite.');
  await expect
    .poll(() => app.saved('preferences'))
    .toContainEqual({
      key: 'house',
      value: { glossary: [], forbidden: ['cheap'], guideline: 'Be polite.' },
    });
  await other.page.keyboard.press('Escape');

  await app.pickModel('tiny/llama');
  await expect(other.modelButton).toContainText('llama');
});
