import { expect } from '@playwright/test';
import { readFile } from 'node:fs/promises';
import { saveRun } from '../cli/testing/save-run.ts';
import { doubtfulRun } from '../src/lab/experiments/calibration/testing/made-up-drafts.ts';
import { test } from './support/app.ts';
import { Experiments } from './support/experiments-page.ts';
import { expectNoSeriousViolations } from './support/usable.ts';

test('a run calibrates the gate, and a dragged threshold becomes the budget of chat', async ({
  app,
  page,
}) => {
  const lab = new Experiments(app);
  const folder = await saveRun(test.info().outputPath('run'), doubtfulRun(40));
  await lab.list();
  await lab.choose('Open a run folder', folder);
  await app.button('Calibrate small').click();
  const panel = lab.section('Calibrate the gate');
  await expect(panel).toContainText('40 drafts, 20 wrong. Calibrated to a probability.');

  const figures = panel.getByRole('definition');
  const slider = panel.getByRole('slider', { name: 'Threshold, by cost' });
  await slider.press('End');
  await expect(figures).toHaveText(['0.00 bits', '100.0%', '+25.0', '10', '0', '3.00×']);
  await expect(panel).toContainText('catches 100.0% of wrong drafts and flags 100.0%');
  await slider.hover();
  await page.mouse.down();
  await slider.hover({ position: { x: 5, y: 50 } });
  await page.mouse.up();
  await expect(panel).toContainText('catches 0.0% of wrong drafts');
  await slider.press('PageUp');
  await app.button("Use 10% as chat's budget").click();
  await expect.poll(() => app.saved('preferences')).toContainEqual({ key: 'budget', value: 0.1 });

  await page.setViewportSize({ width: 360, height: 800 });
  await expectNoSeriousViolations(page);
  expect(await panel.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);

  const saving = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Download JSON' }).click();
  const file = await (await saving).path();
  await lab.choose('Use a calibration file', file);
  await expect(app.button('Saved for this model')).toBeVisible();
  expect(await app.saved('calibrations')).toEqual([JSON.parse(await readFile(file, 'utf8'))]);

  await page.getByRole('radio', { name: 'No labels' }).check();
  await expect(panel).toContainText('Calibrated to a rate.');
  await app.button('Save for this model').click();
  await expect
    .poll(() => app.saved('calibrations'))
    .toMatchObject([{ kinds: { working: { labelled: false } } }]);
  await app.button('Remove my calibration').click();
  await expect(panel).toContainText('has no calibration');

  await panel.getByLabel('Where the gate fires').selectOption('auto');
  await panel.getByRole('slider', { name: 'Threshold, by doubt' }).press('Home');
  await expect(figures.last()).toHaveText('Not known');
  await expect(panel).toContainText('run again with auto at a threshold of 0');

  await app.button('Save for this model').click();
  await page.setViewportSize({ width: 1280, height: 800 });
  const settings = await app.settings('Reflection');
  await settings.getByLabel('Budget in per cent').fill('14');
  await expect(settings).toContainText('about 14% of replies');
  await app.button(/^Remove the calibration of/).click();
  await app.button('Delete').click();
  await expect.poll(() => app.saved('calibrations')).toEqual([]);
});
