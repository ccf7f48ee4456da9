import { expect } from '@playwright/test';
import { test } from './support/app.ts';
import { tinyThinkingModel } from './support/thinking-model.ts';

test('a model with the mode thinks, shows its doubt, and branches from a thought', async ({
  app,
  page,
  tiny,
}) => {
  tiny.hub.repositories['tiny/thinker'] = tinyThinkingModel();
  const think = page.getByRole('radiogroup', { name: 'Think' });
  await app.start('tiny/llama', 8);
  await app.reflect('Off');
  await expect(think).toBeHidden();
  await app.configure({ 'Longest thinking': '40', 'Min-p': '0.02' });
  await app.pickModel('tiny/thinker');
  await expect(think.getByLabel('Auto')).toBeChecked();
  await think.getByLabel('On').check();

  await app.hinderModel({ msPerToken: 20 });
  await app.send('Why?');
  const thought = page.getByRole('group', { name: 'Thought text' });
  await expect(app.button('Thinking…')).toBeVisible();
  await expect(thought.locator('.tint').first()).toBeVisible();
  await app.finished();
  await expect(thought).toBeHidden();
  const draft = await app.lastDraft();
  expect(draft.sampling).toEqual({ temperature: 0.6, topK: 0, topP: 0.95, minP: 0.02 });

  await page.reload();
  await app.modelReady();
  await app.button(/^Thought for 40 tokens/).click();
  await expect(app.replies).toContainText('Thinking reached its limit');
  await app.button('Steps').click();
  await expect(app.replies).toContainText('Sampling: temperature 0.6, top-p 0.95, min-p 0.02');
  const pickIn = async (text: typeof thought, branches: number) => {
    await text.press('End');
    await text.press('Enter');
    await page
      .locator('[data-option]:not([aria-current=true], :disabled, [aria-disabled=true])')
      .first()
      .click();
    await expect.poll(async () => (await app.saved('traces')).length).toBe(branches);
    await expect(app.replies).toContainText(`${branches} of ${branches}`);
    await expect(app.replies).toContainText('Thought for 40 tokens');
    await app.finished();
    return String((await app.lastDraft()).input);
  };
  const thinkingIn = (input: string) => /<think>(.*)<\/think>/s.exec(input)![1];
  const first = thinkingIn(String(draft.input));
  const second = thinkingIn(await pickIn(thought, 2));
  expect(second).not.toBe(first);
  expect(second.slice(0, 20)).toBe(first.slice(0, 20));
  await think.getByLabel('Off').check();
  expect(thinkingIn(await pickIn(app.version(), 3))).toBe(second);

  await app.ask('And then?');
  expect((await app.lastDraft()).input).not.toContain(second);
});
