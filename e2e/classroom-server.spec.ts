import { expect, test } from '@playwright/test';
import { resolve } from 'node:path';
import { selfSignedCertificate } from '../cli/server/certificate.ts';
import { pullModel } from '../cli/pull.ts';
import { startServer } from '../cli/server/server.ts';
import { findBrowser } from '../scripts/browser.js';
import { startMockHub } from '../src/engine/testing/mock-hub.ts';
import { App } from './support/app.ts';
import { expectUsable } from './support/usable.ts';

// Only this browser knows the name, so the server stays on loopback.
const NAME = 'classroom.test';
test.use({
  launchOptions: [
    ({ launchOptions }, use) =>
      use({
        ...launchOptions,
        // The headless shell has no certificate warning to click through.
        executablePath: findBrowser(),
        args: [`--host-resolver-rules=MAP ${NAME} 127.0.0.1`, '--no-proxy-server'],
      }),
    { scope: 'worker' },
  ],
});

test('a pupil gets from plain HTTP past the warning to a chat, with no internet', async ({
  page,
}) => {
  const hub = await startMockHub();
  const sources = { hubUrl: hub.url, cacheRoot: test.info().outputPath('cache') };
  await pullModel({ id: 'tiny/llama', revision: 'main' }, sources);
  await hub.close();
  const server = await startServer({
    ...sources,
    port: 0,
    host: '127.0.0.1',
    appFolder: resolve(process.env.SECOND_THOUGHT_TEST_BUILD ?? 'dist'),
    certificate: await selfSignedCertificate(sources.cacheRoot, [NAME]),
    allowed: [],
  });
  try {
    // On loopback, the server takes no other name over plain HTTP.
    await page.route(`http://${NAME}:*/**`, async (route) => {
      const url = route.request().url().replace(NAME, '127.0.0.1');
      await route.fulfill({ response: await route.fetch({ url }) });
    });
    await page.goto(`http://${NAME}:${server.port}/`);
    await expect(page.getByRole('link', { name: 'Download the certificate' })).toBeVisible();
    await expectUsable(page);
    await page.unrouteAll();

    await page.getByRole('link', { name: 'Open the secure address' }).click();
    await page.locator('#details-button').click();
    await page.locator('#proceed-link').click();
    const app = new App(page);
    await app.start('tiny/llama', 8);
    await app.ask('Hello');
    expect(await page.evaluate(() => [location.protocol, crossOriginIsolated])).toEqual([
      'https:',
      true,
    ]);
  } finally {
    await server.close();
  }
});
