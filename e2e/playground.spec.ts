import { expect } from '@playwright/test';
import { test } from './support/app.ts';
import { expectUsable } from './support/usable.ts';

test('a recorded problem is edited, kept, run, overruled and stopped', async ({ app, page }) => {
  const field = (label: string) => page.getByLabel(label, { exact: true });
  const chain = field('Chain of thought');
  const result = page.getByRole('region', { name: 'What the model made of it' });
  const cards = result.getByRole('article');
  const select = (start: number, end: number) =>
    chain.evaluate(
      (box: HTMLTextAreaElement, ends) => box.setSelectionRange(...ends),
      [start, end],
    );

  await page.evaluate("location.hash = '#/probes/hand'");
  await expect(result).toContainText(/Recorded\s+A real run of SmolLM2/);
  await expect(cards).toHaveCount(3);
  await expectUsable(page);

  await test.step('a mistake is planted by rule in the person’s own solution', async () => {
    await field('Kind of mistake').selectOption('None: a right chain');
    await field('Question').fill('A tray has 31 buns. How many buns are on 3 trays, less 5?');
    await field('Right answer').fill('88');
    await chain.fill('The trays hold 31 * 3 = 93 buns.\nThat leaves 93 - 5 = 88 buns.');
    await field('Kind of mistake').selectOption({ label: 'Arithmetic slip' });
    await field('Where it goes').selectOption({ label: 'Step 2 of 2' });
    await expect(chain).toHaveValue(/= 93 buns\.\nThat leaves 93 - 5 = (?!88)\d+ buns/);
    await expect(result).toContainText('The set-up has changed');
  });

  await test.step('the mark follows edits, and they outlast a reload', async () => {
    await select(15, 21);
    await app.button('Mark the selection').click();
    await chain.focus();
    await select(0, 0);
    await page.keyboard.type('<b>So</b> ');
    await field('Your own trigger').fill('Hmm.');
    await app.button('Add').click();
    await field('New tokens').fill('6');
    await field('Problem').selectOption({ index: 4 });
    await page.reload();
    await app.button('Bring back my edits').click();
    await expect(page.getByText('Marked: “31 * 3”')).toBeVisible();
  });

  await test.step('the run waits for a model', async () => {
    await app.button('Run').click();
    await expect(page.getByText('as soon as a model is ready')).toBeVisible();
    await app.pickModel('tiny/llama');
    await expect(cards.last()).toContainText('Labelled by the classifier');
    await expect(cards.last()).toHaveAccessibleName('“Hmm.”');
    await expect(result.getByRole('group', { name: 'The planted chain' })).toContainText(
      '<b>So</b>',
    );
    await expect(result.locator('mark')).toHaveText('31 * 3');
    await expect(result).not.toContainText('Recorded');
    await app.button('Call it explicit', cards.last()).click();
    await expect(cards.last()).toContainText(/Explicit reflection\s+Your label/);
  });

  await test.step('a run is stopped, and bad chains are named', async () => {
    await app.hinderModel({ msPerToken: 20 });
    await field('New tokens').fill('300');
    await app.button('Let the model try it itself').click();
    await expect(result.getByRole('group', { name: 'The model’s own attempt' })).toBeVisible();
    await app.button('Stop').click();
    await expect(result).toContainText('You stopped this run');
    await chain.fill(' ');
    await app.button('Run').click();
    await expect(page.getByRole('alert')).toContainText('The chain of thought is empty');
    await chain.fill('1 + 1 = 3. '.repeat(400));
    await app.button('Run').click();
    await expect(page.getByRole('alert')).toContainText('window of 2048 tokens');
  });
});
