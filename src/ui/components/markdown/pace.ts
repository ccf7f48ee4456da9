import { flushSync, getContext, setContext } from 'svelte';

/** Laying out and painting what the jobs add takes about as long again. */
const FRAME_BUDGET_MS = 4;

const STREAMING = Symbol('streaming');

const jobs: (() => void)[] = [];

/** Text that first appears below the calling component while this is true is drawn by parts. */
export function paceWhile(isStreaming: () => boolean): void {
  setContext(STREAMING, isStreaming);
}

/** For a component as it starts. */
export function isPaced(): boolean {
  return getContext<(() => boolean) | undefined>(STREAMING)?.() ?? false;
}

/** Runs a piece of drawing in a coming frame that has time for it, so that input is never held up. */
export function inTurn(job: () => void): void {
  if (jobs.push(job) === 1) requestAnimationFrame(work);
}

function work(): void {
  const until = performance.now() + FRAME_BUDGET_MS;
  // Those that join meanwhile wait for the next frame.
  for (let left = jobs.length; left > 0 && performance.now() < until; left--) {
    try {
      flushSync(jobs[0]);
    } catch (error) {
      reportError(error);
    }
    jobs.shift();
  }
  if (jobs.length > 0) requestAnimationFrame(work);
}
