import type { Page } from '@playwright/test';
import { resolve } from 'node:path';
import { build } from 'vite';

/** Builds a bare page that puts the app's own model pool on `window`, and returns its folder. */
export async function buildEnginePage(): Promise<string> {
  const outDir = resolve('node_modules/.cache/engine-page');
  await build({
    configFile: false,
    root: 'e2e/engine',
    logLevel: 'error',
    worker: { format: 'es' },
    build: { outDir, emptyOutDir: true, assetsInlineLimit: 0, reportCompressedSize: false },
  });
  return outDir;
}

/** Runs the requests one after another in a worker, and returns the first sample of each. */
export function generateIn(page: Page, model: { id: string; device: string }, requests: object[]) {
  return page.evaluate(
    async ([spec, all]) => {
      const loaded = await window.pool.acquire({ revision: 'main', precision: 'f32', ...spec });
      const results = [];
      for (const request of all) results.push((await loaded.generate(request))[0]);
      return results;
    },
    [model, requests],
  );
}
