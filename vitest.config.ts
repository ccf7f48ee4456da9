import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

const REAL_WEIGHTS = '**/*.real.test.ts';

export default defineConfig({
  plugins: [svelte()],
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{src,workers,cli}/**/*.test.ts'],
          exclude: [REAL_WEIGHTS],
          // Vitest would leave one core idle, which on two cores is half of them.
          maxWorkers: '100%',
          testTimeout: 60_000,
          hookTimeout: 60_000,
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
