import { defineConfig } from '@playwright/test';
import { findBrowser } from './scripts/browser.js';

const port = Number(process.env.SECOND_THOUGHT_TEST_PORT ?? 4179);
const build = process.env.SECOND_THOUGHT_TEST_BUILD ?? 'dist';
// Real weights and the software GPU take every core. The other tests often wait, so two can share.
const HEAVY = /(?:-real|-gpu|engine|webllm)\.spec\.ts$/;

export default defineConfig({
  testDir: 'e2e',
  workers: 1,
  projects: [
    { name: 'light', testIgnore: HEAVY },
    { name: 'heavy', testMatch: HEAVY },
  ],
  timeout: 180_000,
  expect: { timeout: 45_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    baseURL: `http://127.0.0.1:${port}/`,
    launchOptions: {
      executablePath: findBrowser(),
      // With these, a machine without a GPU offers a software adapter, as many users' do.
      args: [
        '--enable-unsafe-webgpu',
        '--use-webgpu-adapter=swiftshader',
        '--enable-unsafe-swiftshader',
        // Left to clear a shader's workgroup memory itself, SwiftShader takes a second to compile it.
        '--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension',
      ],
    },
  },
  webServer: {
    command: `node bin/second-thought.js serve --port ${port} --dir "${build}"`,
    url: `http://127.0.0.1:${port}/hub/mirror.json`,
  },
});
