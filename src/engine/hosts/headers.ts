import { MLC_LIBRARY_PREFIX } from '../external/webllm/builds.ts';

/** Cross-origin isolation gives the page SharedArrayBuffer, which WASM threads need. */
export const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'same-origin',
};

const CONNECT = `connect-src 'self' https://huggingface.co https://*.huggingface.co https://*.hf.co ${MLC_LIBRARY_PREFIX}`;
// The page may also reach a model server on this device. Workers may not, since one runs code that a model wrote.
const PAGE_CONNECT = `${CONNECT} http://localhost:* http://127.0.0.1:* https://localhost:* https://127.0.0.1:*`;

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
  "base-uri 'none'",
  "form-action 'none'",
];

/** The headers of one file of the app. A worker obeys only the policy that came with its own script. */
export function appHeaders(path: string): Record<string, string> {
  const isPage = /(?:^|\/|\.html)$/.test(path);
  return {
    ...ISOLATION_HEADERS,
    'Content-Security-Policy': [...CONTENT_POLICY, isPage ? PAGE_CONNECT : CONNECT].join('; '),
    // The hub answers 404 to some referrers, such as those at workers.dev.
    'Referrer-Policy': 'no-referrer',
    'X-Content-Type-Options': 'nosniff',
  };
}

/**
 * Written into the page, so that it holds from the first visit on any host. Trusted Types stay out
 * of the workers, which have no DOM to guard.
 */
export const PAGE_POLICY = [
  ...CONTENT_POLICY,
  PAGE_CONNECT,
  "require-trusted-types-for 'script'",
  'trusted-types default svelte-trusted-html',
].join('; ');
