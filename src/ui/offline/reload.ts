import { chatIsGenerating } from '../chat/runs.svelte.ts';
import { notices } from '../notices.svelte.ts';

export const STILL_WORKING =
  'A reply or a run is under way in this tab. Wait for it or stop it, and then try again.';

/** Whether a reply, an experiment or a probe is under way in this tab. */
export async function isWorking(): Promise<boolean> {
  // What cannot be loaded has not been running.
  const [lab, hand] = await Promise.all([
    import('../experiments/run/runs.svelte.ts').catch(() => null),
    import('../probes/hand/runner.svelte.ts').catch(() => null),
  ]);
  return chatIsGenerating() || Boolean(lab?.liveRuns.size) || hand?.runner.status === 'running';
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
