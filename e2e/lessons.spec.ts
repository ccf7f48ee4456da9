import { expect } from '@playwright/test';
import { test } from './support/app.ts';
import { expectUsable } from './support/usable.ts';

test('the lessons need no model, and lead to the live screens', async ({ app, page, tiny }) => {
  const recording = page.getByRole('region', { name: 'Recording' });
  const link = (name: string | RegExp) => page.getByRole('link', { name }).first();
  async function finish() {
    while (await app.button('Next').isVisible()) {
      await expect(recording).toContainText(/Recorded\s+A real run of SmolLM2.* at (f32|q8)/);
      await app.button('Next').click();
    }
    await expect(page.getByRole('heading', { name: 'Over to you' })).toBeFocused();
  }
  async function goOn(title: string) {
    await finish();
    await link(`Next lesson: ${title}`).click();
    await expect(recording).toBeVisible();
  }

  await link('Lessons').click();
  await link(/^Entropy/).click();
  await recording.getByText('Paris').click();
  await expect(page.getByText('of entropy')).toBeVisible();
  await page.keyboard.press('Escape');

  await goOn('The gate');
  await page.getByRole('slider', { name: 'Threshold' }).fill('0.5');
  await expect(recording).toContainText('At 0.5 bits, this draft would fire the gate.');
  expect(await app.saved('preferences')).toEqual([]);

  await goOn('Did it notice?');
  await recording.getByRole('group', { name: 'The planted chain' }).press('Enter');
  await expect(page.locator('.token-popover')).toContainText(/bits of surprise[^]*read/);
  await page.keyboard.press('Escape');
  await expectUsable(page);

  await goOn('“Wait,”');
  await goOn('Explicit');
  await goOn('When reflection hurts');
  const question = await recording.locator('.bubble').innerText();
  await finish();
  await app.button('Try it yourself').click();
  await expect(page.getByLabel('Question', { exact: true })).toHaveValue(question);
  await expect(page.getByLabel('Kind of mistake')).toHaveValue('None: a right chain');
  await expect(page.getByRole('article', { name: '“Wait,”' })).toContainText('Wrong');

  await link('Did it notice?').click();
  await link('All lessons').click();
  await link(/^The gate/).click();
  await expect(recording).toBeVisible();
  await finish();
  await app.button('Try it yourself').click();
  await expect(app.questions).toContainText(['tallest building']);
  expect(tiny.hub.requests).toEqual([]);
});
