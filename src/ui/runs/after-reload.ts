import { attempt } from '../notices.svelte.ts';
import type { RunKind } from './kind.ts';
import { takeNotedIds } from './reload-note.ts';

/** By screen. */
const KINDS: Record<string, () => Promise<{ kind: RunKind }>> = {
  experiments: () => import('../experiments/kind.ts'),
  probes: () => import('../probes/kind.ts'),
};

/** Takes up what this tab was running when it reloaded. */
export function resumeAfterReload(): void {
  for (const [screen, load] of Object.entries(KINDS)) {
    const ids = takeNotedIds(screen);
    if (ids.length === 0) continue;
    const resumed = Promise.all([load(), import('./runs.svelte.ts')]).then(
      ([{ kind }, { start }]) => ids.forEach((id) => start(kind, id)),
    );
    void attempt('resume the run', resumed);
  }
}
