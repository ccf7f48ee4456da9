import { MLC_LIBRARY_PREFIX } from './engine/external/webllm/builds.ts';

/** Cross-origin isolation gives the page SharedArrayBuffer, which WASM threads need. */
export const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'same-origin',
};

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "style-src 'self'",
  // KaTeX sizes its drawn symbols with style attributes.
  "style-src-attr 'unsafe-inline'",
  "font-src 'self'",
  "manifest-src 'self'",
  // A chart becomes a PNG by way of an image of its SVG.
  "img-src 'self' blob:",
  `connect-src 'self' https://huggingface.co https://*.huggingface.co https://*.hf.co ${MLC_LIBRARY_PREFIX}`,
  "base-uri 'none'",
  "form-action 'none'",
];

/** Sent with every file of the app. A worker obeys only the policy that came with its own script. */
export const APP_HEADERS = {
  ...ISOLATION_HEADERS,
  'Content-Security-Policy': CONTENT_POLICY.join('; '),
  // The hub answers 404 to some referrers, such as those at workers.dev.
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

/**
 * Written into the page, so that it holds from the first visit on any host. Trusted Types stay out
 * of the workers, which have no DOM to guard.
 */
export const PAGE_POLICY = [
  ...CONTENT_POLICY,
  "require-trusted-types-for 'script'",
  'trusted-types default svelte-trusted-html',
].join('; ');
