import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { ISOLATION_HEADERS } from './cli/server/headers.ts';
import { MLC_LIBRARY_PREFIX } from './src/models/mlc-builds.ts';

const CONTENT_POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  // Maths and highlighted code are laid out with style attributes.
  "style-src 'self' 'unsafe-inline'",
  // A chart becomes a PNG by way of an image of its SVG.
  "img-src 'self' blob:",
  `connect-src 'self' https://huggingface.co https://*.huggingface.co https://*.hf.co ${MLC_LIBRARY_PREFIX}`,
  "object-src 'none'",
  "frame-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** In the page itself, so that it holds on any static host. */
const contentPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_POLICY } },
  ],
};

export default defineConfig({
  base: './',
  worker: { format: 'es' },
  build: {
    target: 'es2023',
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
        globPatterns: ['**/*.{html,js,mjs,css,wasm,zip,woff2,svg,png}'],
        // ONNX Runtime's WebGPU build is 27 MB, and the app must start offline with it.
        maximumFileSizeToCacheInBytes: 40 * 2 ** 20,
        navigateFallbackDenylist: [/\/hub\//],
        clientsClaim: true,
      },
    }),
  ],
});
