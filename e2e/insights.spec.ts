import { expect, type Page } from '@playwright/test';
import { daysAfter } from '../src/lab/insights/period.ts';
import * as chat from '../src/lab/insights/testing/made-up-chat.ts';
import { test } from './support/app.ts';
import { seedChat } from './support/seeded-chats.ts';
import { expectUsable } from './support/usable.ts';

const { REPAIRED, WORSENED, UNREPAIRED, ratedBlind, times } = chat;

const daysAgo = (days: number, turns: chat.Turn[]) =>
  turns.map((turn, at) => ({ ...turn, createdAt: daysAfter(Date.now(), -days) + at }));
const group = (page: Page, name: string | RegExp) => page.getByRole('group', { name, exact: true });
const openInsights = (page: Page) => page.getByRole('link', { name: 'Insights' }).click();

test('figures, their traces, a baseline, and a remedy that is undone', async ({ app, page }) => {
  const headline = page.getByRole('region', { name: /earn its cost/ });
  await openInsights(page);
  await expect(page.getByRole('link', { name: 'Start a chat' })).toBeVisible();

  await seedChat(page, 'good', [
    ...daysAgo(20, [...times(24, REPAIRED), ...times(40)]),
    ...daysAgo(12, [
      { ...REPAIRED, check: 'unsupported', faults: [2, 0], thumbs: { revise: 'up' } },
    ]),
    ...daysAgo(3, [{ strategy: 'none', model: 'other/model', thumbs: { draft: 'down' } }]),
  ]);
  await expect(headline).toContainText('Probably: it mends more than it spoils');
  await expect(group(page, 'Gate fired')).toContainText(/38%\s*28% to 51%\s*25 of 65/);
  await expect(group(page, 'Unsupported, before')).toContainText('2 claims');
  await expect(group(page, 'Unsupported, after')).toContainText('0 of 1');

  await group(page, 'Thumbs up').getByTitle('Show the replies').click();
  await page.getByRole('button', { name: /Question 64 of good/ }).click();
  await expect(page.getByRole('dialog').locator('[data-version=revise]')).toContainText(
    'It is 42.',
  );
  await app.button('Close').click();

  const inView = group(page, 'Filters').getByRole('button');
  for (const [filter, label, everything] of [
    ['Period', 'Last 7 days', 'All time'],
    ['Model', 'model', 'All models'],
    ['Strategy', 'Off', 'All strategies'],
  ]) {
    const field = page.getByRole('combobox', { name: filter, exact: true });
    await field.selectOption({ label });
    await expect(inView).toHaveText('1 reply');
    await expect(headline).toContainText('cannot tell');
    await field.selectOption({ label: everything });
  }

  await app.button('Save this view as a baseline').click();
  await expect(page.getByText('No reply in this view is later')).toBeVisible();
  await seedChat(
    page,
    'bad',
    daysAgo(1, [...times(20, WORSENED), ...times(4, UNREPAIRED), ...times(30)]),
  );
  const compared = page.getByRole('table', { name: 'Against the baseline' });
  await expect(compared.getByRole('row', { name: /effectiveness/ })).toContainText(
    /100%.*0%.*Lower/s,
  );
  await expect(group(page, /Corrections work less often/)).toBeVisible();
  await expectUsable(page);

  const budget = async () =>
    (await app.saved('preferences')).find(({ key }) => key === 'budget')?.value;
  const alert = group(page, 'Reflection is over-correcting');
  await app.button('Lower the budget to 20%', alert).click();
  await expect(alert).toBeHidden();
  await expect.poll(budget).toBe(0.2);
  await page.reload();
  await app.button('Undo').click();
  await expect(alert).toBeVisible();
  await expect.poll(budget).toBe(0.45);
});

test('a blind test shows no arm before the thumb, and counts none after it', async ({
  app,
  page,
}) => {
  await app.start('tiny/llama', 6);
  await app.reflect('Thorough');
  await openInsights(page);
  await app.button('Start a blind test').click();

  /** Asks with the coin held to one side, and gives every state of the reply and its narration. */
  async function askIn(side: number) {
    await page.getByRole('link', { name: 'New chat' }).click();
    const states = await page.evaluateHandle((byte) => {
      const fair = Crypto.prototype.getRandomValues.bind(crypto);
      crypto.getRandomValues = (bytes) => (bytes.byteLength === 1 ? bytes.fill(byte) : fair(bytes));
      const seen = new Set<string>();
      const observer = new MutationObserver(() => {
        const reply = document.querySelector('[data-outcome]')?.cloneNode(true) as Element;
        reply?.querySelector('.prose')?.replaceChildren();
        if (reply) seen.add(reply.outerHTML);
      });
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      return seen;
    }, side);
    await app.ask('Describe the sea.');
    await expect(page.getByRole('log')).toContainText('Blind test: rate this answer');
    return states.evaluate((seen) => [...seen]);
  }

  const plain = await askIn(0);
  await app.button('Reveal without rating').click();
  await expect(app.replies).toContainText('Blind test: the plain arm.');
  await app.button('Good answer').click();
  const reflected = await askIn(1);
  // A quick reply may end before the first state, of waiting, is drawn.
  expect(new Set([...plain, ...reflected]).size).toBeLessThanOrEqual(2);
  expect(reflected.at(-1)).toBe(plain.at(-1));
  expect(await app.lastTrace()).toMatchObject({
    blind: { arm: 'reflected' },
    gate: { fired: true },
  });

  await openInsights(page);
  await expect(group(page, 'Filters')).toContainText('1 reply');
  await app.button('Rate the latest').click();
  await app.button('Bad answer').click();
  await expect(app.replies).toContainText('the reflected arm. Your blind thumb down is counted.');
  await expect(app.button('Bad answer').first()).toHaveAttribute('aria-pressed', 'true');

  await page.getByRole('link', { name: 'See the results' }).click();
  await expect(group(page, 'Win rate')).toContainText('1 reflected and 0 plain, rated');
  await expect(group(page, 'Win rate')).toBeInViewport();
  await seedChat(page, 'test', [...ratedBlind('reflected', 24, 5), ...ratedBlind('plain', 12, 18)]);
  await expect(group(page, 'Win rate')).toContainText(/70%\s*5\d% to 79%/);
  await expect(page.getByText('Yes: you like its answers more.')).toBeVisible();
});
