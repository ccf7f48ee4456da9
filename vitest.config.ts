import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

const REAL_WEIGHTS = '**/*.real.test.ts';
const PLAIN_CODE = [
  'src/{reflection,lab}/**/*.test.ts',
  'src/engine/{architectures,backends,runtime}/**/*.test.ts',
  'src/store/models/*.test.ts',
];

const QUICK = {
  // Vitest would leave one core idle, which on two cores is half of them.
  maxWorkers: '100%',
  testTimeout: 60_000,
  hookTimeout: 60_000,
};

export default defineConfig({
  plugins: [svelte()],
  test: {
    globalSetup: 'scripts/compile-for-tests.js',
    projects: [
      {
        // This code keeps no state and touches no global, so its tests can share loaded modules.
        test: {
          ...QUICK,
          name: 'plain',
          include: PLAIN_CODE,
          exclude: [REAL_WEIGHTS],
          isolate: false,
        },
      },
      {
        extends: true,
        test: {
          ...QUICK,
          name: 'unit',
          include: ['{src,workers,cli}/**/*.test.ts'],
          exclude: [REAL_WEIGHTS, ...PLAIN_CODE],
        },
      },
      {
        test: {
          name: 'real',
          include: [`{src,workers,cli}/${REAL_WEIGHTS}`],
          // One model at a time, after the quick tests; the first test also downloads it.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
