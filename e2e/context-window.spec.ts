import { expect } from '@playwright/test';
import { test } from './support/app.ts';

const REPORT = 'The ferry leaves at nine. The bus leaves at ten.\n\n'.repeat(60).trim();

test('a chat that outgrows the window goes on, and shows where the reading begins', async ({
  app,
  page,
}) => {
  await app.start('tiny/llama', 4);
  await app.configure({ 'System prompt': 'Be brief.' });
  await app.reflect('Off');
  for (const name of ['First', 'Second', 'Third', 'Fourth', 'Fifth']) {
    await app.ask(`${name} ${'word '.repeat(name === 'Fifth' ? 1 : 90)}`);
  }
  const { input } = await app.lastDraft();
  expect(input).toMatch(/Be brief\..*Third.*Fourth.*Fifth/s);
  expect(input).not.toContain('Second');
  await page.reload();
  await expect(page.getByText('no longer reads the first 4 messages')).toHaveCount(1);
  await expect(page.getByRole('note').locator('+ article')).toContainText('Third');
});

test('a paste that is too long becomes a source, before or after it is sent', async ({
  app,
  page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.start('tiny/llama', 4);
  await app.reflect('Off');
  await page.evaluate((text) => navigator.clipboard.writeText(text), REPORT);
  await app.composer.fill('When does the ferry leave? ');
  await app.composer.press('ControlOrMeta+V');
  await app.button('Attach it as a source').click();
  await expect(app.composer).toHaveValue('When does the ferry leave?');
  await app.composer.press('Enter');
  await app.finished();
  expect((await app.lastDraft()).input).toMatch(/From Pasted text.*leaves at nine/s);

  await app.ask(`${REPORT.replaceAll('bus', 'tram')}\n\nAnd the tram?`);
  await app.button('Attach it as a source', page.getByRole('alert')).click();
  await expect(app.questions.last()).toContainText('2 of 2');
  await app.finished();
  expect((await app.lastDraft()).input).toMatch(/tram leaves at ten.*And the tram\?/s);
});
