import { expect } from '@playwright/test';
import { test } from './support/firefox.ts';
import { startStaticHost } from './support/static-host.ts';

for (const processor of ['CPU', 'GPU']) {
  test(`in Firefox a person gets a model for the ${processor}, chats, reloads and goes offline`, async ({
    firefoxPage: page,
  }) => {
    const host = await startStaticHost();
    const errors = [];
    page.on('pageerror', ({ message }) => errors.push(message));
    page.setDefaultTimeout(90_000);
    if (processor === 'GPU') {
      // The page takes the software adapter for a real one; the worker uses it as it is.
      await page.evaluateOnNewDocument(() =>
        Object.defineProperty(self.GPUAdapterInfo?.prototype ?? {}, 'isFallbackAdapter', {
          value: false,
        }),
      );
    }
    const named = (name, role) => page.locator(`::-p-aria([name="${name}"][role="${role}"])`);
    const shows = (selector, text) => page.locator(`${selector} ::-p-text("${text}")`).wait();
    const finished = () =>
      page.$$eval('[data-outcome]:not([data-outcome=running])', (all) => all.length);
    const modelButton = 'button[aria-haspopup=dialog]:has(.dot + .visually-hidden)';

    async function ask(text, replies) {
      await shows(modelButton, processor);
      await named('Message', 'textbox').fill(text);
      await page.keyboard.press('Enter');
      await expect.poll(finished).toBe(replies);
      const drafts = await page.$$eval('[data-version=draft]', (all) =>
        all.map((each) => each.textContent.trim()),
      );
      expect(drafts.filter(Boolean)).toHaveLength(replies);
    }

    try {
      await page.goto(host.url);
      // The first visit reloads once, to gain threads.
      await expect.poll(() => page.evaluate('crossOriginIsolated').catch(() => false)).toBe(true);
      await named('Settings', 'button').click();
      await page.locator('[aria-label="Longest answer"]').fill('6');
      await named('Close', 'button').click();
      await page.locator(modelButton).click();
      await named('Or any model on the Hugging Face hub', 'textbox').fill('tiny/llama');
      await named('Load', 'button').click();
      await ask('Hello', 1);

      await page.reload();
      await ask('Again', 2);
      await shows('nav', 'Ready offline');

      host.setOnline(false);
      await page.reload();
      await ask('And offline?', 3);
      expect(errors).toEqual([]);
    } finally {
      await host.close();
    }
  });
}
