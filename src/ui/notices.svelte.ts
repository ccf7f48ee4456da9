import { SvelteMap } from 'svelte/reactivity';
import { Fault, messageOf } from '../engine/fault.ts';

interface Notice {
  tone: 'info' | 'fault';
  action?: { label: string; run: () => void };
}

/** Notices are keyed by message, so a repeated fault is shown once. Each stays until dismissed. */
export const notices = new SvelteMap<string, Notice>();

/** Shows the notice "Could not <task>.", with the cause. */
export function reportFailure(task: string, error: unknown): void {
  notices.set(`Could not ${task}. ${explain(error)}`, { tone: 'fault' });
}

/** Waits for `work`, shows a notice if it fails, and resolves with whether it succeeded. */
export function attempt(task: string, work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    (error: unknown) => {
      reportFailure(task, error);
      return false;
    },
  );
}

function explain(error: unknown): string {
  if (error instanceof Fault) return error.message;
  // Dexie may wrap the browser's error in one of its own, which quotes the name.
  if (String(error).includes('QuotaExceededError')) {
    return 'This browser has no storage left. Delete some conversations or free some disk space.';
  }
  return `The browser said: "${messageOf(error)}" Check that this site may store data, then reload.`;
}
