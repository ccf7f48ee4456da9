// npm run test:webllm [-- MODEL...]: the test after loading, then the contract, on a real GPU.
import { chromium } from '@playwright/test';
import { join } from 'node:path';
import { preview } from 'vite';
import { cacheRoot } from '../hosts/node/environment.ts';
import { buildEnginePage, runContractIn } from '../../../e2e/support/engine-page.ts';
import { findBrowser } from '../../../scripts/browser.js';
import { messageOf } from '../fault.ts';

// Its weights are exact, and we have its reference values.
const DEFAULT_BUILD = 'mlc-ai/SmolLM2-135M-Instruct-q0f32-MLC';
// Always the same origin and profile, so that a model is downloaded once.
const PORT = 4181;
const PROFILE = join(cacheRoot(), 'test-browser');

async function passes(page, id: string): Promise<boolean> {
  console.log(`\n${id}`);
  let failures = 0;
  for await (const { name, error } of runContractIn(page, { id, device: 'webgpu' })) {
    console.log(error ? `  FAILED ${name}\n    ${error}` : `  passed ${name}`);
    if (error) failures++;
  }
  return failures === 0;
}

async function run(ids: string[]): Promise<boolean> {
  const executablePath = findBrowser();
  if (!executablePath) {
    throw new Error(
      'Nothing was tested: no browser was found. Set SECOND_THOUGHT_BROWSER to a Chrome.',
    );
  }
  const server = await preview({
    configFile: false,
    build: { outDir: await buildEnginePage() },
    preview: { host: '127.0.0.1', port: PORT, strictPort: true },
  });
  const { platform, env } = process;
  let browser;
  try {
    browser = await chromium.launchPersistentContext(PROFILE, {
      executablePath,
      // A browser without a window often gets no GPU.
      headless: platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY,
      args: platform === 'linux' ? ['--enable-unsafe-webgpu', '--enable-features=Vulkan'] : [],
    });
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${PORT}/`);
    const { gpu } = await page.evaluate('detectDevice()');
    if (!gpu) {
      throw new Error(
        `Nothing was tested: ${executablePath} offers no hardware GPU through WebGPU. This needs one, and the way to huggingface.co and raw.githubusercontent.com. "npm test" runs the same contract without them, on a stand-in.`,
      );
    }
    console.log(`GPU: ${gpu.name}, ${gpu.f16 ? 'with' : 'without'} shader-f16`);
    const results = [];
    for (const id of ids) results.push(await passes(page, id));
    return results.every(Boolean);
  } finally {
    await browser?.close();
    await server.close();
  }
}

const asked = process.argv.slice(2);
const isGood = await run(asked.length > 0 ? asked : [DEFAULT_BUILD]).catch((error: unknown) =>
  console.error(messageOf(error)),
);
process.exitCode = isGood ? 0 : 1;
