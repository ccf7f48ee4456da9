// Installs the packed package in a folder of its own, as a developer would, and runs the examples.
import { exec } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { build, createServer, preview } from 'vite';
import { startMockHub } from '../src/engine/testing/mock-hub.ts';

// `npm run` hands on this checkout's folder, which would become the place to install in.
const ENV = { ...process.env, npm_config_local_prefix: undefined };
const TSC = join(process.cwd(), 'node_modules/@typescript/native/bin/tsc');
const OUTCOME = /^(?:unreflected|kept|repaired|revised|offered): \w/m;

let folder, hub;

async function run(command: string, cwd = folder): Promise<string> {
  const env = { ...ENV, HF_ENDPOINT: hub.url, SECOND_THOUGHT_CACHE: join(folder, 'cache') };
  const { stdout } = await promisify(exec)(command, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

test.describe.configure({ mode: 'serial' });

test.beforeAll(async () => {
  test.setTimeout(600_000);
  hub = await startMockHub();
  folder = mkdtempSync(join(tmpdir(), 'second-thought-examples-'));
  cpSync('examples', folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  const packed = await run(`npm pack --silent --pack-destination "${folder}"`, process.cwd());
  await run(`npm install --prefer-offline --no-audit --no-fund ./${packed.trim()}`);
});

test.afterAll(async () => {
  await hub.close();
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

test('the Node script answers', async () => {
  expect(await run('node reflect.mjs tiny/llama Why?')).toMatch(OUTCOME);
});

test('the command line runs, with its sandbox', async () => {
  const answer = '```sql\nCREATE TABLE a(x); SELEC x FROM a;\n```';
  const report = await run(`npx --no second-thought check --prompt "" --answer '${answer}'`);
  expect(report).toContain('near "SELEC": syntax error');
});

test("the manual's programs have the right types, and a wrong option has not", async () => {
  const programs = [...readFileSync('docs/library.md', 'utf8').matchAll(/```ts\n([^]*?)```/g)];
  const own = programs.map(([, code]) => code).filter((code) => !code.includes("from 'ai'"));
  expect(own.length).toBeGreaterThan(3);
  const wrong = "// @ts-expect-error\nassistant.reply([], { maxTokens: 'many' });";
  writeFileSync(join(folder, 'manual.ts'), [...own, wrong].join('\n'));
  await run(`node "${TSC}" --noEmit --strict --skipLibCheck --module nodenext manual.ts`);
});

const SERVERS = {
  'in development': async (config) => (await createServer(config)).listen(),
  'once it is built': async (config) => (await build(config), preview(config)),
};

for (const [name, serve] of Object.entries(SERVERS)) {
  test(`the Vite page answers ${name}`, async ({ context, page }) => {
    const address = { host: '127.0.0.1', port: 0 };
    const root = join(folder, 'vite');
    const server = await serve({ root, logLevel: 'error', server: address, preview: address });
    await context.route('https://huggingface.co/**', async (route) => {
      const url = route.request().url().replace('https://huggingface.co/', hub.url);
      const response = await route.fetch({ url });
      const open = { 'access-control-allow-origin': '*', 'access-control-expose-headers': '*' };
      await route.fulfill({ response, headers: { ...response.headers(), ...open } });
    });
    try {
      await page.goto(server.resolvedUrls.local[0]);
      await page.getByLabel('Model').fill('tiny/llama');
      await page.getByRole('button', { name: 'Ask' }).click();
      await expect(page.getByRole('status')).toHaveText(OUTCOME);
      await expect(page.locator('#answer')).not.toBeEmpty();
      expect(page.workers().map((worker) => worker.url())).toContainEqual(
        expect.stringContaining('model.worker'),
      );
    } finally {
      await server.close();
    }
  });
}
