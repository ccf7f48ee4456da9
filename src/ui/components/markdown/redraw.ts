// Keeps streamed text cheap to draw: work is spread over frames, and unchanged data is reused.
import { flushSync } from 'svelte';

/** The browser then needs about as long again to lay out and paint what the jobs added. */
const FRAME_BUDGET_MS = 4;

/**
 * The context key of a function that says whether a reply is streaming. Markdown that mounts
 * meanwhile is drawn a part at a time.
 */
export const IS_STREAMING = Symbol('is streaming');

const jobs: (() => void)[] = [];

/** Queues a DOM update for the next frame that has time for it, so that input is never held up. */
export function scheduleDraw(job: () => void): void {
  if (jobs.push(job) === 1) requestAnimationFrame(runJobs);
}

function runJobs(): void {
  const deadline = performance.now() + FRAME_BUDGET_MS;
  // A job that is queued during this loop waits for the next frame.
  for (let left = jobs.length; left > 0 && performance.now() < deadline; left--) {
    try {
      flushSync(jobs[0]);
    } catch (error) {
      reportError(error);
    }
    jobs.shift();
  }
  if (jobs.length > 0) requestAnimationFrame(runJobs);
}

type Data = Record<string | number, unknown>;

const isData = (value: unknown): value is Data => typeof value === 'object' && value !== null;
const sizeOf = (data: Data): number => (Array.isArray(data) ? data : Object.keys(data)).length;

/**
 * Structural sharing: returns `old` if it deeply equals `fresh`, and otherwise `fresh` with each
 * unchanged part replaced by the object from `old`. Svelte skips identical objects, so a long list
 * or code block redraws only its growing end.
 */
export function reuseUnchanged<T>(old: unknown, fresh: T): T {
  if (old === fresh || !isData(old) || !isData(fresh)) return fresh;
  const parts: Data = fresh;
  let isEqual = sizeOf(old) === sizeOf(parts);
  // This runs for every token in every frame, so it changes `fresh` in place.
  for (const key of Array.isArray(parts) ? parts.keys() : Object.keys(parts)) {
    if (old[key] === parts[key]) continue;
    parts[key] = reuseUnchanged(old[key], parts[key]);
    isEqual &&= old[key] === parts[key];
  }
  return (isEqual ? old : fresh) as T;
}
