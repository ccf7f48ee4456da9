import type { TraceEvent } from '../reflection/session.ts';

const STREAMING_SAVE_MS = 1000;

/** Calls `save` when a stage begins or ends, and about once a second while it streams. */
export function autosave(save: (event: TraceEvent) => void): (event: TraceEvent) => void {
  let savedAt = 0;
  return (event) => {
    if (event.type === 'token' && Date.now() - savedAt < STREAMING_SAVE_MS) return;
    savedAt = Date.now();
    save(event);
  };
}
