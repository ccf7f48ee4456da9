import type { Page } from '@playwright/test';
import { printLine } from '../../cli/terminal.ts';
import type { ModelSpec } from '../../src/engine/spec.ts';
import { badInput } from '../../src/engine/fault.ts';
import type { ModelInfo } from '../../src/engine/model.ts';
import type { PageSource } from './browser.ts';

export const BENCH_PAGE: PageSource = { root: new URL('page', import.meta.url) };

/** Loads a model in the benchmark's page, and says what it runs on. */
export async function loadInPage(
  page: Page,
  { id, device, precision }: Omit<ModelSpec, 'revision'>,
): Promise<{ model: ModelInfo; processor: string }> {
  const { gpu, threads } = await page.evaluate(() => bench.detectDevice());
  if (device === 'webgpu' && !gpu) {
    throw badInput(
      'This browser offers no hardware GPU. Leave out --device, or run "npm run bench:gpu", which counts GPU work on a software adapter too.',
    );
  }
  printLine(`Loading ${id}…`);
  const spec = { id, revision: 'main', device, precision };
  return {
    model: await page.evaluate((wanted) => bench.load(wanted), spec),
    processor: device === 'webgpu' ? `WebGPU on ${gpu!.name}` : `WASM on ${threads} threads`,
  };
}
