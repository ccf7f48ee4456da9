import { expect } from '@playwright/test';
import { test } from './support/app.ts';
import { Experiments } from './support/experiments-page.ts';

const quiz = {
  name: 'quiz.csv',
  mimeType: 'text/csv',
  buffer: Buffer.from('question,answer\nWhat is 1+1?,2\nWhat is 2+2?,4'),
};

test('forms keep what was typed and uploaded, and the tab asks before it goes', async ({
  app,
  page,
}) => {
  const lab = new Experiments(app);
  const follow = (name: string) => page.getByRole('link', { name, exact: true }).click();
  const leaveAndReturn = async () => {
    await follow('Lessons');
    await expect(page).toHaveTitle(/Lessons/);
    await page.goBack();
  };
  const asksBeforeGoing = () =>
    page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));

  for (const [screen, form, source] of [
    ['Experiments', 'New experiment', 'Your own'],
    ['Probes', 'New probe', 'File or data set'],
  ]) {
    await follow(screen);
    await follow(form);
    await page.getByRole('radio', { name: source }).check();
    await lab.choose('Choose a file', quiz);
    await page.getByLabel('Seed').fill('7');
    await leaveAndReturn();
    await expect(page.getByLabel('Seed')).toHaveValue('7');
    await expect(page.getByRole('main')).toContainText('quiz.csv');
    expect(await asksBeforeGoing()).toBe(true);
    await app.button('Clear the form').click();
    await expect(page.getByLabel('Seed')).toHaveValue('0');
    expect(await asksBeforeGoing()).toBe(false);
  }

  await follow('Memory');
  await app.button('Add a memory').click();
  await page.getByLabel('When I ask').fill('Bin day?');
  await leaveAndReturn();
  await expect(page.getByLabel('When I ask')).toHaveValue('Bin day?');
  await app.button('Cancel').click();

  await follow('New chat');
  await app.send('Hello');
  await app.button('Stop').click();
  await app.button('Edit').click();
  await page.getByLabel('Edited message').fill('Hello again');
  await page.keyboard.press('Escape');
  await leaveAndReturn();
  await expect(page.getByLabel('Edited message')).toHaveValue('Hello again');
  await app.button('Cancel').click();
  expect(await asksBeforeGoing()).toBe(false);
});
