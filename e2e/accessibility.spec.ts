import { expect, type Page } from '@playwright/test';
import { test } from './support/app.ts';
import { expectNoSeriousViolations } from './support/usable.ts';

async function expectAccessible(page: Page) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await expectNoSeriousViolations(page);
  }
}

async function expectNoSidewaysScroll(page: Page) {
  const overflowing = await page.$$eval('html, .scroller, [role=dialog]', (elements) =>
    elements.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.className),
  );
  expect.soft(overflowing).toEqual([]);
}

test('no screen has a serious axe finding, in light or dark', async ({ app, page }) => {
  await expect(app.button('Get this model')).toBeVisible();
  await expectAccessible(page);
  for (const opener of [app.modelButton, app.button('Settings')]) {
    await opener.click();
    await expect(page.getByRole('dialog')).toBeVisible();
    await expectAccessible(page);
    await page.keyboard.press('Escape');
    await expect(opener).toBeFocused();
  }
  await app.settings('Reflection');
  await expectAccessible(page);
  await page.getByRole('tab', { name: 'House rules' }).click();
  await app.button('Add a term').click();
  await expectAccessible(page);
  await app.button('Close').click();
  await page.getByRole('link', { name: 'Recorded replies' }).click();
  await expect(page.getByText('Recorded', { exact: true })).toBeVisible();
  await expectAccessible(page);

  await page.getByRole('link', { name: 'New chat' }).click();
  await app.start();
  await app.reflect('Critique');
  await app.ask('Hello');
  await app.button('Good answer').click();
  await app.button('Steps').click();
  await app.pickModel('tiny/absent');
  await expect(page.getByRole('alert')).toBeVisible();
  await expectAccessible(page);
});

test('the keyboard alone picks a model, asks and rates; the outcome is announced', async ({
  app,
  page,
}) => {
  const { keyboard } = page;
  async function tabTo(target: ReturnType<Page['locator']>) {
    await expect(target).toBeVisible();
    for (let stops = 0; stops < 30; stops++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await keyboard.press('Shift+Tab');
    }
    await expect(target).toBeFocused();
  }
  await expect(app.composer).toBeFocused();
  await app.configure({ 'Longest answer': '24' });
  await app.composer.focus();
  await keyboard.press('Tab');
  await keyboard.press('ArrowLeft');
  await tabTo(app.modelButton);
  await keyboard.press('Enter');
  await tabTo(page.getByLabel('Or any model'));
  await keyboard.type('tiny/llama\n');
  await tabTo(app.composer);
  await keyboard.type('Hello\n');
  await app.finished();
  await expect(page.getByRole('log')).toContainText('Reflection is off.');
  await tabTo(app.button('Good answer'));
  await keyboard.press('Space');
  await expect(app.button('Good answer')).toHaveAttribute('aria-pressed', 'true');
  await keyboard.press('Control+Shift+O');
  await expect(app.replies).toHaveCount(0);
  await expect(app.composer).toBeFocused();
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true });

  test('everything fits, and the sidebar is a drawer', async ({ app, page }) => {
    await expect(app.button('Get this model')).toBeVisible();
    await expectNoSidewaysScroll(page);
    await app.button('Sidebar').tap();
    await app.start();
    await app.button('Sidebar').tap();
    await app.reflect('Backtrack');
    await app.ask('Unbroken'.repeat(20));
    await app.button('Steps').tap();
    await expectNoSidewaysScroll(page);
    await expect(app.button('Send')).toBeInViewport({ ratio: 1 });

    await app.button('Sidebar').tap();
    await expect(app.button('Rename')).toBeInViewport();
    await expectAccessible(page);
    await page.getByRole('link', { name: 'Recorded replies' }).tap();
    await expect(page.getByRole('dialog')).toBeHidden();
    await expect(page.getByText('Recorded', { exact: true })).toBeVisible();
    await expectNoSidewaysScroll(page);
  });
});
