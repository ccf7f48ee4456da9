import { expect } from '@playwright/test';
import { EMBEDDER } from '../src/engine/external/embeddings/spec.ts';
import { test } from './support/app.ts';
import { serveEmbedder } from './support/embedder.ts';
import { expectUsable } from './support/usable.ts';

const QUESTION = 'What is the capital of Australia?';
const REWORDED = 'Which city is the Australian capital?';
const NOTE = 'No, it is <b>Canberra</b>.';

test('a note under a thumb down is recalled in other words, until it is switched off', async ({
  app,
  tiny,
  page,
}) => {
  const used = app.replies.last().getByRole('group', { name: 'Memory' });
  const cards = page.getByRole('list', { name: 'Memories' }).getByRole('listitem');
  const open = (name: string) =>
    page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
  const promptFor = async (question: string) => {
    await open('New chat');
    await expect(app.replies).toHaveCount(0);
    await app.ask(question);
    return (await app.lastDraft()).input;
  };
  delete tiny.hub.repositories[EMBEDDER.id];

  await test.step('the screen says how to fill it', async () => {
    await open('Memory');
    await expect(page.getByText('Nothing is remembered yet.')).toBeVisible();
  });

  await test.step('with no search model the note is kept, and tried', async () => {
    await app.start('tiny/llama', 4);
    await open('New chat');
    await app.reflect('Off');
    await app.ask(QUESTION);
    await app.button('Bad answer').click();
    await app.button('Add a note').click();
    await page.getByLabel('Note', { exact: true }).fill(NOTE);
    await page.keyboard.press('Enter');
    await expect(page.getByText(/The search model.* could not be loaded/)).toBeVisible();
    await app.button('Try again with it').click();
    await expect(used).toContainText(NOTE);
    await app.finished();
    await expect(used).toContainText('only for these very words');
    expect((await app.lastDraft()).input).toContain(NOTE);
  });

  await test.step('with it, a rewording gets the note, and a near miss does not', async () => {
    await serveEmbedder(tiny.hub);
    await open('Memory');
    await app.button('Try again').click();
    await expect.poll(async () => 'embedding' in (await app.saved('memories'))[0]).toBe(true);
    await tiny.hub.close();
    await page.reload();
    expect(await promptFor(REWORDED)).toContain(NOTE);
    await used.getByText('Remembered.').click();
    await expect(used).toContainText(/similarity 0\.\d\d/);
    expect(await promptFor('What is the capital of Austria?')).not.toContain(NOTE);
    await expect(used).toBeHidden();
  });

  await test.step('it can be edited, switched off, added to and deleted', async () => {
    await open('Memory');
    await app.button('Edit').click();
    await page.getByLabel('Remember', { exact: true }).fill('It is Canberra.');
    await app.button('Save').click();
    await app.button('Add a memory').click();
    await page.getByLabel('When I ask').fill('When is the rent due?');
    await page.getByLabel('Remember', { exact: true }).fill('On the 12th.');
    await app.button('Save').click();
    await expect(cards).toContainText(['On the 12th.', 'It is Canberra.']);
    await cards.last().getByLabel('In use').uncheck();
    await expectUsable(page);
    expect(await promptFor(QUESTION)).not.toContain('Canberra');
    expect(await promptFor('When do I have to pay the rent?')).toContain('On the 12th.');

    await open('Memory');
    await page.getByLabel('Use memory').uncheck();
    expect(await promptFor('When is the rent due?')).not.toContain('12th');
    await open('Memory');
    await app.button('Delete', cards.first()).click();
    await app.button('Delete', page.getByRole('dialog')).click();
    await expect(cards).toHaveText([/Canberra/]);
  });

  await test.step('under Reflexion a note leads straight to a new try', async () => {
    await page.getByLabel('Use memory').check();
    await app.reflect('Reflexion');
    await promptFor('Who wrote Emma?');
    await app.button('Bad answer').first().click();
    await app.button('Add a note').click();
    await page.getByLabel('Note', { exact: true }).fill('Austen.');
    await page.keyboard.press('Enter');
    await expect(used).toContainText('Remembered. Austen.');
  });
});
