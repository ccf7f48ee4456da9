import type { BrowserContext } from '@playwright/test';
import { fileURLToPath } from 'node:url';
import { build, type Rolldown } from 'vite';
import { appHeaders } from '../../src/engine/hosts/headers.ts';

export interface Pace {
  /** Tokens in an answer. */
  length: number;
  perSecond: number;
  /** Tokens that are sent at once. */
  burst: number;
}

/** Any model that the page loads from now on is the stand-in. */
export async function useStandIn(context: BrowserContext, pace: Pace): Promise<void> {
  const entry = fileURLToPath(new URL('stand-in.worker.ts', import.meta.url));
  const [{ output }] = (await build({
    configFile: false,
    logLevel: 'error',
    define: { PACE: JSON.stringify(pace) },
    build: { write: false, lib: { entry, formats: ['es'] } },
  })) as Rolldown.RolldownOutput[];
  await context.route('**/model.worker-*.js', (route) =>
    route.fulfill({
      body: output[0].code,
      contentType: 'text/javascript',
      headers: appHeaders('model.worker.js'),
    }),
  );
}
