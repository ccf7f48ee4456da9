import { expect, type Page } from '@playwright/test';
import { firstScreenBytes } from '../bench/app/visit.ts';
import { seedChats, WORDS } from '../bench/app/scale.ts';
import { useStandIn } from '../bench/app/stand-in.ts';
import { test } from './support/app.ts';

const WINDOW = 24;

async function openSeeded(page: Page, chats: number, replies: number, hash = '') {
  await seedChats(page, chats, replies);
  await page.evaluate((hash) => (location.hash = hash), hash);
  await page.reload();
}

test('the first screen takes under 150 kB of compressed JavaScript', async ({ app }) => {
  const bytes = await firstScreenBytes(app.page);
  console.log(`First screen: ${bytes} bytes of JavaScript, gzipped`);
  expect(bytes).toBeLessThan(150_000);
});

test('a long chat keeps a window of messages, which scrolling and keys move', async ({
  app,
  page,
}) => {
  await openSeeded(page, 1, 40, '#/chat/chat-0');
  const question = (turn: number) => page.locator('article', { hasText: `Question ${turn}:` });
  const [messages, frame] = [page.locator('article'), page.locator('main .scroller')];
  await expect(page.locator('[data-outcome]')).toHaveCount(WINDOW / 2);
  await expect(messages.last()).toBeInViewport();

  await frame.evaluate((element) => (element.scrollTop = 20));
  await expect(question(26)).toBeAttached();
  await expect(page.locator('article:nth-of-type(-n+6) .katex-display')).toHaveCount(3);
  await expect(question(29)).toBeInViewport();
  await expect(messages).toHaveCount(WINDOW);

  await app.button(/^Show earlier messages/).press('Enter');
  await expect(question(25).locator('+ article')).toBeFocused();
  await app.button(/^Show later messages/).press('Enter');
  await expect(question(35)).toBeFocused();
  await expect(messages).toHaveCount(WINDOW);

  await app.button('Go to the end').click();
  await expect(question(40).locator('+ article')).toBeInViewport();
  await expect(question(28)).not.toBeAttached();
});

test('many chats are listed a page at a time, and searched', async ({ app: { page } }) => {
  await openSeeded(page, 60, 1);
  const chats = page.locator('nav .list a');
  await expect(chats).toHaveCount(40);
  await page.getByText('Show more').click();
  await expect(chats).toHaveCount(60);
  await page.getByLabel('Search chats').fill(WORDS.rare.slice(2, -1));
  await expect(chats).toHaveText([/^Chat 59/]);
});

test('a flood of tokens is drawn by parts, and checked and coloured in workers', async ({
  app,
  page,
  context,
}) => {
  await useStandIn(context, { length: 1000, perSecond: 1000, burst: 1000 });
  await app.start('tiny/llama', 2000);
  await app.reflect('Off');
  const counts = await page.evaluateHandle(() => {
    const seen = [0];
    const count = () => seen.push(document.querySelectorAll('[data-mark]').length);
    new MutationObserver(count).observe(document.body, { childList: true, subtree: true });
    return seen;
  });
  await app.ask('Explain interest.');
  await expect(page.locator('.markdown h4')).toHaveCount(4);
  await expect(page.locator('pre [style*=color]').first()).toBeAttached();

  const seen = await counts.jsonValue();
  expect(Math.max(...seen.slice(1).map((count, at) => count - seen[at]))).toBeLessThan(200);
  const workers = page.workers().map((worker) => /(\w+)\.worker/.exec(worker.url())?.[1]);
  expect(workers).toEqual(expect.arrayContaining(['checks', 'highlight']));
});

test('a phone has room for the title, and the sidebar for large text', async ({ app, page }) => {
  await app.start();
  await app.ask('A title that is far too long for the top of a phone');
  await page.setViewportSize({ width: 375, height: 700 });
  const title = page.getByRole('heading', { level: 1 });
  await expect.poll(async () => (await title.boundingBox())!.width).toBeGreaterThan(140);

  await page.evaluate(() => (document.documentElement.style.fontSize = '200%'));
  await expect(async () => {
    const effort = await page.getByRole('radiogroup', { name: 'Reflection' }).boundingBox();
    expect((await app.button('Send').boundingBox())!.y).toBeGreaterThan(effort!.y + effort!.height);
  }).toPass();
  await app.button('Sidebar').click();
  const sidebar = page.getByRole('navigation');
  await expect.poll(() => sidebar.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});
