import { expect } from '@playwright/test';
import { test } from './support/app.ts';
import { serveEndlessModel } from './support/models.ts';
import { expectUsable } from './support/usable.ts';

test('the Models screen measures the chosen model, stops, and copies its results', async ({
  app,
  context,
  page,
  tiny,
}) => {
  serveEndlessModel(tiny);
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.pickModel('tiny/llama');
  await app.modelReady();
  await page.getByRole('link', { name: 'Models', exact: true }).click();
  const speed = page.getByRole('region', { name: 'Speed' });

  await app.button('Measure speed').click();
  await expect(speed).toContainText(/Writing\s*[\d.]+ tokens a second/);
  await app.button('Stop measuring').click();
  await expect(speed.getByRole('progressbar')).toBeHidden();
  await expect(speed).not.toContainText('Revising a draft');

  await app.button('Measure speed').click();
  await expect(speed).toContainText(/Revising a draft\s*[\d.]+× as fast/);
  await expect(speed.getByRole('term')).toHaveCount(5);
  await expect(speed).not.toContainText(/Not measured|different tokens/);
  await expectUsable(page);

  await app.button('Copy the results').click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^A model of 1 million parameters;.*\nReading: [\d.]+ tokens a second.*\nRevising a draft: [\d.]+× as fast/s,
  );
});
