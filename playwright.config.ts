import { defineConfig } from '@playwright/test';
import { findBrowser } from './scripts/browser.js';

const port = Number(process.env.SECOND_THOUGHT_TEST_PORT ?? 4179);
const build = process.env.SECOND_THOUGHT_TEST_BUILD ?? 'dist';
const executablePath = findBrowser({ headlessShell: true });

// These specs need a GPU or the bare engine page, which their one worker builds once.
const ENGINE = /(?:-gpu|downloads|engine|webllm)\.spec\.ts$/;
const IN_FIREFOX = /\bin Firefox\b/;
const REAL_WEIGHTS = /-real\.spec\.ts$/;

// With these flags, a machine without a GPU offers a software adapter, as many users' do. The page
// is then drawn through it too, which is slow, so only the specs that need it get them.
const SOFTWARE_GPU = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-unsafe-swiftshader',
  // Left to clear a shader's workgroup memory itself, SwiftShader takes a second to compile it.
  '--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension',
];

export default defineConfig({
  testDir: 'e2e',
  workers: 1,
  // With more workers, the three serial projects start first, and the app's tests fill the rest.
  projects: [
    {
      name: 'engine',
      testMatch: ENGINE,
      grepInvert: IN_FIREFOX,
      workers: 1,
      use: { launchOptions: { executablePath, args: SOFTWARE_GPU } },
    },
    { name: 'firefox', grep: IN_FIREFOX, workers: 1 },
    { name: 'real', testMatch: REAL_WEIGHTS, workers: 1 },
    { name: 'app', testIgnore: [ENGINE, REAL_WEIGHTS], grepInvert: IN_FIREFOX },
  ],
  timeout: 180_000,
  expect: { timeout: 45_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { baseURL: `http://127.0.0.1:${port}/`, launchOptions: { executablePath } },
  webServer: {
    command: `node bin/second-thought.js serve --port ${port} --dir "${build}"`,
    url: `http://127.0.0.1:${port}/hub/mirror.json`,
  },
});
