// Reloads the page for an update or for threads, but never in the middle of work.
import { ownController, register, whenControlled } from '../../store/offline/registration.ts';
import { chatIsGenerating } from '../chat/state.svelte.ts';
import { notices } from '../notices.svelte.ts';

export const STILL_WORKING =
  'A reply or a run is under way in this tab. Wait for it or stop it, and then try again.';

/** Whether a reply, an experiment or a probe is under way in this tab. */
export async function isWorking(): Promise<boolean> {
  // A module that fails to load cannot have been running anything.
  const [lab, probes] = await Promise.all([
    import('../runs/runs.svelte.ts').catch(() => null),
    import('../probes/playground/playground.svelte.ts').catch(() => null),
  ]);
  return (
    chatIsGenerating() || Boolean(lab?.liveRuns.size) || probes?.playground.status === 'running'
  );
}

/** Reloads this tab, after `prepare`, unless that would cut some work short. */
export async function reloadWhenIdle(prepare?: () => Promise<void>): Promise<void> {
  if (!(await isWorking())) {
    await prepare?.();
    // Preparing takes a moment, in which a reply may begin.
    if (!(await isWorking())) return location.reload();
  }
  notices.set(STILL_WORKING, { tone: 'info' });
}

export function offerReload(message: string, label: string, prepare?: () => Promise<void>): void {
  notices.set(message, { tone: 'info', action: { label, run: () => reloadWhenIdle(prepare) } });
}

const MAX_BLANK_MS = 3000;
const SINGLE_THREADED = 'Models on the CPU have only one thread until this page is reloaded.';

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
  void whenControlled().then(() => offerReload(SINGLE_THREADED, 'Reload'));
  return false;
}

function isControlledSoon(): Promise<boolean> {
  return new Promise((resolve) => {
    void register().then((registration) => registration ?? resolve(false));
    void whenControlled(MAX_BLANK_MS).then(resolve);
  });
}
