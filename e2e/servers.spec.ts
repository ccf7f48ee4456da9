import { expect, type Page } from '@playwright/test';
import { startMockServer } from '../src/engine/external/openai/testing/mock-server.ts';
import { test as base } from './support/app.ts';
import { expectUsable } from './support/usable.ts';

const test = base.extend<{ startServer: typeof startMockServer }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern to find fixtures.
  async startServer({}, use) {
    const started: { close(): void }[] = [];
    await use(async (...given) => {
      const server = await startMockServer(...given);
      started.push(server);
      return server;
    });
    for (const server of started) server.close();
  },
});

const sectionOf = (page: Page) => page.getByRole('region', { name: 'Servers on this device' });
const cardOf = (page: Page, name: string) => sectionOf(page).getByRole('listitem', { name });
const openScreen = (page: Page) => page.getByRole('link', { name: 'Models', exact: true }).click();

async function find(page: Page, address: string) {
  await page.getByLabel('Server address').fill(address);
  await page.getByRole('button', { name: 'Find models' }).click();
}

test('servers answer and review, and are remembered', async ({ app, page, startServer }) => {
  const ollama = await startServer('ollama', ['small:8b', 'other:1b']);
  const studio = await startServer('lm-studio', ['org/large']);
  ollama.reply = () => ['It', ' is', ' Lyon', '.'];
  studio.reply = () => ['It is ', 'Paris.'];
  await openScreen(page);
  await find(page, studio.url.replace('http://', ''));
  await app.button('Use as model', cardOf(page, 'large')).click();
  await expect(page.getByText('can be the critic but not the main model')).toBeVisible();
  await app.button('Use as critic', cardOf(page, 'large')).click();
  await expect(cardOf(page, 'large')).toContainText(/The critic.*cannot give log-probabilities/s);
  await find(page, ollama.url);
  await app.button('Use as model', cardOf(page, 'small:8b')).click();
  await expect(cardOf(page, 'small:8b')).toContainText(/In use.*lower bound/s);
  await expectUsable(page);

  await page.goto(new URL('/', page.url()).href);
  await expect(app.modelButton).toContainText('server');
  await app.reflect('Thorough');
  await app.ask('What is the capital of France?');
  await expect(app.version('revise')).toContainText('It is Paris.');
  await expect(page.getByText('Entropy (a lower bound)')).toBeVisible();

  await openScreen(page);
  await app.button('Forget', cardOf(page, 'large')).click();
  await expect(page.getByRole('region', { name: 'In use' })).toContainText('The same model');
  await expect(sectionOf(page).getByRole('heading', { level: 3 })).toHaveText(['small:8b']);
});

test('a CORS refusal is explained, and another host is never asked', async ({
  app,
  startServer,
}) => {
  const { page } = app;
  const server = await startServer('ollama');
  await openScreen(page);
  await find(page, server.url.replace('127.0.0.1', 'elsewhere.localhost'));
  await expect(sectionOf(page)).toContainText('connects only to localhost or 127.0.0.1');
  expect(server.requests).toEqual([]);

  server.allowsCors = false;
  await find(page, server.url);
  await expect(sectionOf(page)).toContainText('does not allow requests from this page');
  await expect(page.getByText(`OLLAMA_ORIGINS=${new URL(page.url()).origin}`)).toBeVisible();
  server.allowsCors = true;
  await find(page, server.url);
  await expect(cardOf(page, 'big-70b')).toBeVisible();
});
