import { expect } from '@playwright/test';
import { App, sayOnly, test } from './support/app.ts';

const SUM = 'Ann has 17 pens and buys 25 more. How many pens has she now?';

test('every strategy runs in chat, and the control names it', async ({ app, page }) => {
  await app.start('tiny/llama', 6);
  const dialog = await app.settings('Reflection');
  const picker = dialog.getByRole('radiogroup', { name: 'Strategy' });
  await picker.getByLabel('Wait').check();
  await expect(dialog.getByLabel('Most rounds')).toBeHidden();
  await dialog.getByLabel('Most thinking').fill('8');
  const names = (await picker.locator('label').allInnerTexts()).map((name) => name.trim());
  await page.keyboard.press('Escape');

  for (const name of names.filter((each) => each !== 'Thorough')) {
    await page.keyboard.press('Control+Shift+O');
    await app.button('Settings').press('Enter');
    await picker.getByLabel(name).press('Space');
    await page.keyboard.press('Escape');
    await expect(page.getByRole('main').getByRole('radio', { name })).toBeChecked();
    await app.ask(SUM);
  }
  const [traces, stages] = [await app.saved('traces'), await app.saved('stages')];
  expect(traces.filter(({ fault }) => fault)).toEqual([]);
  const stagesBy = Object.fromEntries(
    traces.map(({ id, strategy }) => [
      strategy,
      stages.filter(({ traceId }) => traceId === id).map(({ stage }) => stage),
    ]),
  );
  expect(stagesBy).toMatchObject({
    none: ['draft'],
    auto: expect.arrayContaining(['gate']),
    verify: expect.arrayContaining(['check']),
    vote: expect.arrayContaining(['sample', 'tally']),
    // There is no critic here; chat.spec.ts escalates to one.
    escalate: ['draft'],
    critique: expect.arrayContaining(['critique']),
    rounds: ['draft', 'revise'],
    tags: expect.arrayContaining(['think', 'draft']),
    wait: expect.arrayContaining(['think', 'draft']),
    backtrack: ['draft', 'revise'],
    tree: expect.arrayContaining(['step', 'revise']),
  });
});

test('a reply that breaks a house rule is held back everywhere until it is asked for', async ({
  app,
  page,
  context,
  tiny,
}) => {
  sayOnly(tiny, ' bargain');
  await app.start();
  await app.reflect('Off');
  const dialog = await app.settings('House rules');
  await dialog.getByLabel('Forbidden terms').fill('bargain');
  await dialog.getByRole('checkbox').check();
  await app.button('Close').click();

  await app.hinderModel({ msPerToken: 120 });
  await app.send('Hello');
  await expect(app.replies).toContainText([/Writing the draft…[^]*\d\d tokens/]);
  expect(await page.content()).not.toContain('bargain');
  const other = new App(await context.newPage());
  await other.page.goto(page.url());
  for (const tab of [app, other]) {
    await expect(tab.replies).toContainText(['A fault remains']);
    expect(await tab.page.content()).not.toContain('bargain');
  }
  expect(JSON.stringify(await app.saved('messages'))).not.toContain('bargain');

  await app.button('Show it anyway').click();
  await expect(app.version().locator('.marked-fault').first()).toHaveText('bargain');
  await expect(other.version()).toContainText('bargain');
});

test('the budget sets the threshold, and counts only its own replies', async ({ app }) => {
  async function askWithin(percent: string) {
    await app.configure({ 'Budget in per cent': percent }, 'Reflection');
    await app.ask(SUM);
    return (await app.lastTrace()).gate as { threshold: number };
  }
  await app.start('tiny/llama', 6);
  expect((await askWithin('0')).threshold).toBeGreaterThan(5);
  expect(await askWithin('100')).toMatchObject({ threshold: 0, fired: true });
  await app.reflect('Thorough');
  await app.ask('Hello');
  expect(await app.lastTrace()).toMatchObject({ strategy: 'auto', gate: { fired: true } });

  await app.reflect('Auto');
  const dialog = await app.settings('Reflection');
  await expect(dialog).toContainText('Reflect on about 100% of replies');
  await expect(dialog).toContainText('not calibrated: it is learning from your replies, 2 so far');
  await dialog.getByRole('radio', { name: 'Time' }).check();
  await expect(dialog).toContainText('Spend at most 100% extra time');
});
