import { expect, type Page } from '@playwright/test';
import { readFile } from 'node:fs/promises';
import { App, test } from './support/app.ts';
import { Experiments } from './support/experiments-page.ts';
import { modelWorkers } from './support/models.ts';
import { expectUsable } from './support/usable.ts';

const section = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

async function exportSpans(app: App) {
  const download = app.page.waitForEvent('download');
  await app.button(/^Export \d+ trace/).click();
  return readFile(await (await download).path(), 'utf8');
}

test('a reply is judged on request, replayed with an edited critic, and exported', async ({
  app,
  page,
}) => {
  const [judge, critic] = [section(page, 'Judge'), section(page, 'The critic’s prompt')];
  const insights = page.getByRole('link', { name: 'Insights', exact: true });
  await app.start('tiny/llama', 6);
  await app.ask('Hello');
  await insights.click();
  await expect(judge).toContainText('nothing to judge');
  await expect(critic).toContainText('Built-in');

  await page.keyboard.press('Control+Shift+O');
  await app.reflect('Critique');
  await app.ask('Name a zebra.');
  await app.button('Good answer').last().click();
  const chat = page.url();
  await insights.click();
  await expect(judge).toContainText('1 reply waits to be judged');
  await judge.getByLabel('Judge replies in idle time').check();

  expect(await exportSpans(app)).not.toContain('zebra');
  await page.getByLabel('Include the text').check();
  const [{ scopeSpans }] = JSON.parse(await exportSpans(app)).resourceSpans;
  expect(JSON.stringify(scopeSpans[0].spans)).toMatch(/invoke_agent critique.*zebra/);

  await app.button('Edit the prompt and criteria').click();
  await critic.getByRole('checkbox', { name: 'logic' }).check();
  await critic.getByLabel('Request for a critique').fill('Be <b>harsh</b>.');
  await expect(critic).toContainText('Edited');
  await expect(judge).toContainText('Too few replies are judged');
  await expectUsable(page);
  await app
    .button(/ of 1 · too few to tell from chance, which is 50%$/, judge)
    .first()
    .click();
  await page.getByRole('dialog').getByRole('listitem').getByRole('button').click();
  await expect(page.getByLabel('The judge’s reasons')).toContainText(/Answer [AB], because/);
  await page.keyboard.press('Escape');

  await page.goto(chat);
  // A replay reads the conversation as it was, whatever the system prompt is now.
  await app.configure({ 'System prompt': 'Be brief.' });
  const recorded = () => Promise.all(['traces', 'stages', 'messages'].map((t) => app.saved(t)));
  const before = await recorded();
  await app.button('Steps').click();
  await app.button('Replay from here').nth(1).click();
  const dialog = page.getByRole('dialog', { name: 'Replay from: Critique' });
  await expect(dialog.getByRole('status')).toContainText('1 stage from the record');
  await app.button('Changes to the input').first().click();
  await expect(dialog.getByLabel('Changes to the input')).toContainText('<b>harsh</b>');
  await app.button('Edit the critic’s prompt').click();
  await expectUsable(page);
  await app.button('Reset to the built-in prompt').click();
  await app.button('Replay again').click();
  await expect(dialog.getByRole('status')).toContainText('Nothing changed');
  expect(await recorded()).toEqual(before);
});

test('an experiment’s trace is replayed by its own model, which then leaves memory', async ({
  app,
  page,
}) => {
  const lab = new Experiments(app);
  await lab.begin('tiny/llama');
  await lab.tick('rounds');
  await lab.run({ items: 1, tokens: 4 });
  await lab.finished();
  await app.button('See the items').click();
  await lab.items.click();
  await app.button('Steps').click();
  await app.button('Replay from here').first().click();
  const dialog = page.getByRole('dialog', { name: 'Replay from: Draft' });
  await expect(dialog.getByRole('status')).toContainText('Nothing changed');
  await page.keyboard.press('Escape');
  await expect(app.button('Replay from here').first()).toBeFocused();
  await expect.poll(() => modelWorkers(page).length).toBe(0);
});
