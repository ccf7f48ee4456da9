import { attempt } from '../../notices.svelte.ts';

const KEY = 'running-experiments';

/** Call it as the page goes. A tab that crashes leaves no note, so it never repeats a crash unasked. */
export function noteRunning(ids: string[]): void {
  sessionStorage.setItem(KEY, JSON.stringify(ids));
}

/** Takes up the experiments that this tab was running when it reloaded. */
export function resumeAfterReload(): void {
  const ids: string[] = JSON.parse(sessionStorage.getItem(KEY) ?? '[]');
  sessionStorage.removeItem(KEY);
  if (ids.length === 0) return;
  const resumed = import('./runs.svelte.ts').then(({ start }) => ids.forEach(start));
  void attempt('resume the experiment', resumed);
}
