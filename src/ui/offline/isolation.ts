import { offerReload } from './reload.ts';
import { ownController, register, whenControlled } from './service.ts';

const LONGEST_BLANK_MS = 3000;
const SLOWER = 'Models on the CPU have only one thread until this page is reloaded.';

/**
 * On a host that sends no isolation headers, only a page that the service worker served has threads.
 * Resolves with true if the page is now reloading for that. Call it before anything can be typed.
 */
export async function reloadForThreads(): Promise<boolean> {
  if (crossOriginIsolated || ownController()) return false;
  const [visit] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  // A reload never leads to another, so this cannot loop.
  if (visit?.type === 'navigate' && (await isControlledSoon())) {
    location.reload();
    return true;
  }
  void whenControlled().then(() => offerReload(SLOWER, 'Reload'));
  return false;
}

function isControlledSoon(): Promise<boolean> {
  return new Promise((resolve) => {
    void register().then((registration) => registration ?? resolve(false));
    void whenControlled(LONGEST_BLANK_MS).then(resolve);
  });
}
