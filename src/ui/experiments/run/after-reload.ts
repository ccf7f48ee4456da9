import { attempt } from '../../notices.svelte.ts';
import { takeNotedIds } from './reload-note.ts';

/** Takes up the experiments that this tab was running when it reloaded. */
export function resumeAfterReload(): void {
  const ids = takeNotedIds();
  if (ids.length === 0) return;
  const resumed = import('./runs.svelte.ts').then(({ start }) => ids.forEach(start));
  void attempt('resume the experiment', resumed);
}
