import type { Page } from '@playwright/test';
import { resolve } from 'node:path';
import { build } from 'vite';

let built: Promise<string> | undefined;

/** Builds a bare page that puts the app's own model pool on `window`, and returns its folder. */
export function buildEnginePage(): Promise<string> {
  return (built ??= buildPage('engine'));
}

/** Likewise for a page that has the checks of the GPU kernels. Two projects may build it at once. */
export function buildKernelsPage(project: string): Promise<string> {
  return buildPage('kernels', `kernels-${project}`);
}

async function buildPage(name: string, folder = name): Promise<string> {
  const outDir = resolve('node_modules/.cache', `${folder}-page`);
  await build({
    configFile: false,
    root: `e2e/${name}`,
    logLevel: 'error',
    worker: { format: 'es' },
    build: {
      outDir,
      emptyOutDir: true,
      assetsInlineLimit: 0,
      reportCompressedSize: false,
    },
  });
  return outDir;
}

/** Runs the requests one after another in a worker, and returns the first sample of each. */
export function generateIn(page: Page, model: { id: string; device: string }, requests: object[]) {
  return page.evaluate(
    async ([spec, all]) => {
      const [loaded] = await window.pool.acquire(window, [
        { revision: 'main', precision: 'f32', ...spec },
      ]);
      const results = [];
      for (const request of all) results.push((await loaded.generate(request))[0]);
      return results;
    },
    [model, requests],
  );
}

/** Loads a model in place of any other. Returns null, or the message of the fault. */
export function loadIn(page: Page, model: { id: string; device: string }): Promise<string | null> {
  return page.evaluate(async (spec) => {
    window.pool.release(window);
    try {
      [window.model] = await window.pool.acquire(window, [
        { revision: 'main', precision: null, ...spec },
      ]);
      return null;
    } catch (error) {
      return error.message;
    }
  }, model);
}

/** Scores a continuation with the model that `loadIn` loaded. */
export function scoreIn(page: Page, prompt: number[], continuation: number[]) {
  return page.evaluate(
    async (ids) => (await window.model.score(...ids)).tokens,
    [prompt, continuation],
  );
}

/** Yields the outcome of loading, and then of each case of the engine contract. */
export async function* runContractIn(page: Page, model: { id: string; device: string }) {
  const error = await loadIn(page, model);
  yield { name: 'loads, and passes the test after loading', error };
  if (error) return;
  const names: string[] = await page.evaluate('CONTRACT.map(({ name }) => name)');
  for (const [at, name] of names.entries()) {
    yield {
      name,
      error: await page.evaluate(`CONTRACT[${at}].run(model).then(() => null, String)`),
    };
  }
}
