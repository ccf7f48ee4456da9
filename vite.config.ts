import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { ISOLATION_HEADERS } from './cli/server/headers.ts';

export default defineConfig({
  base: './',
  worker: { format: 'es' },
  build: { target: 'es2023', reportCompressedSize: false, chunkSizeWarningLimit: 2000 },
  server: {
    headers: ISOLATION_HEADERS,
    // `npm run dev` borrows the model mirror of a running `second-thought serve`.
    proxy: { '/hub': 'http://127.0.0.1:4173' },
  },
  plugins: [
    svelte(),
    VitePWA({
      registerType: 'prompt',
      injectRegister: false,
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
      workbox: {
        globPatterns: ['**/*.{html,js,mjs,css,wasm,woff2,svg,png}'],
        // ONNX Runtime's WebGPU build is 27 MB, and the app must start offline with it.
        maximumFileSizeToCacheInBytes: 40 * 2 ** 20,
        navigateFallbackDenylist: [/\/hub\//],
        clientsClaim: true,
      },
    }),
  ],
});
