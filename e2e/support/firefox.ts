import { test as base } from '@playwright/test';
import puppeteer, { type Browser, type Page } from 'puppeteer-core';
import { findFirefox, findLavapipe } from '../../scripts/browser.js';

const PREFERENCES = { 'dom.webgpu.enabled': true, 'gfx.webgpu.ignore-blocklist': true };

/** Playwright drives only its own build of Firefox, so Puppeteer drives the one that is installed. */
export const test = base.extend<{ firefoxPage: Page }, { firefox: Browser }>({
  firefox: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern to find fixtures.
    async ({}, use) => {
      base.skip(!findFirefox(), 'Firefox is not installed. Set SECOND_THOUGHT_FIREFOX.');
      const lavapipe = findLavapipe();
      const browser = await puppeteer.launch({
        browser: 'firefox',
        executablePath: findFirefox(),
        extraPrefsFirefox: PREFERENCES,
        env: { ...process.env, ...(lavapipe && { VK_ICD_FILENAMES: lavapipe }) },
        protocolTimeout: 0,
      });
      await use(browser);
      await browser.close();
    },
    { scope: 'worker' },
  ],
  async firefoxPage({ firefox }, use) {
    const page = await firefox.newPage();
    await page.setViewport({ width: 1280, height: 720 });
    await use(page);
    await page.close();
  },
});
