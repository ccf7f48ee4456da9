import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { ISOLATION_HEADERS, PAGE_POLICY } from './src/engine/hosts/headers.ts';

const contentPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: PAGE_POLICY } },
  ],
};

// Notes that would greet every `npm start`. The hub's reader is loaded late for the command line.
const QUIET = { checks: { bundlerTimings: false, ineffectiveDynamicImport: false } };

export default defineConfig({
  base: './',
  worker: { format: 'es', rolldownOptions: QUIET },
  build: {
    target: 'es2023',
    rolldownOptions: QUIET,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 2000,
    // The content policy allows no data: addresses.
    assetsInlineLimit: 0,
  },
  server: {
    headers: ISOLATION_HEADERS,
    // `npm run dev` borrows the model mirror of a running `second-thought serve`.
    proxy: { '/hub': 'http://127.0.0.1:4173' },
  },
  plugins: [
    svelte(),
    contentPolicy,
    VitePWA({
      strategies: 'injectManifest',
      srcDir: 'workers',
      filename: 'sw.ts',
      injectRegister: false,
      includeManifestIcons: false,
      manifest: {
        name: 'Second Thought',
        short_name: 'Second Thought',
        description: 'Private chat with a model that notices its doubt and checks its answers',
        display: 'standalone',
        background_color: '#faf9f7',
        theme_color: '#faf9f7',
        icons: [
          { src: 'icon-192.png', sizes: '192x192', type: 'image/png' },
          { src: 'icon-512.png', sizes: '512x512', type: 'image/png' },
          { src: 'icon-512.png', sizes: '512x512', type: 'image/png', purpose: 'maskable' },
        ],
      },
      injectManifest: {
        rollupFormat: 'iife',
        // Whatever the build holds is needed offline, however large.
        globPatterns: ['**/*'],
        maximumFileSizeToCacheInBytes: Number.MAX_SAFE_INTEGER,
        // KaTeX's fonts for browsers that lack WOFF2; and the plugin lists the web manifest itself.
        globIgnores: ['**/*.{ttf,woff}', 'manifest.webmanifest'],
        manifestTransforms: [
          (files) => ({ manifest: files.map((file) => ({ ...file, bytes: file.size })) }),
        ],
      },
    }),
  ],
});
