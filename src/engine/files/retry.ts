import type { ProgressListener } from '../spec.ts';
import { HashMismatch, type ReachListener } from './download.ts';
import { isPassing, RateLimit } from './hub.ts';

export interface Patience {
  /** Between attempts that gain nothing. One that gets further starts the list again. */
  pausesMs?: number[];
  /** Hears of each wait for the hub's rate limit. */
  onProgress?: ProgressListener;
}

const PAUSES_MS = [250, 750, 2000];
// Where the hub names no wait. Together they outlast its window of five minutes.
const RATE_LIMIT_PAUSES_MS = [5_000, 15_000, 40_000, 60_000, 90_000, 120_000];
const MAX_RATE_LIMIT_MS = 330_000;

/** Repeats a request to the hub while its failure may pass. `onGain` is told how far it has got. */
export async function retrying<T>(
  attempt: (isRetry: boolean, onGain: ReachListener) => Promise<T>,
  { pausesMs = PAUSES_MS, onProgress }: Patience,
): Promise<T> {
  let [furthest, failures, limits, mismatches] = [0, 0, 0, 0];
  const onGain = (bytes: number): void => {
    if (bytes > furthest) [furthest, failures, limits] = [bytes, 0, 0];
  };
  for (let isRetry = false; ; isRetry = true) {
    try {
      return await attempt(isRetry, onGain);
    } catch (error) {
      // One mismatch may be the fault of stored partial data. Each costs a whole download.
      if (!isPassing(error) || (error instanceof HashMismatch && ++mismatches > 1)) throw error;
      const isLimit = error instanceof RateLimit;
      const pauseMs = isLimit ? pauseFor(error, limits++) : pausesMs.at(failures++);
      if (pauseMs === undefined) throw error;
      if (isLimit) onProgress?.({ phase: 'throttled', done: 0, total: 0 });
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  }
}

/** Undefined once waiting is of no more use. */
function pauseFor({ waitMs }: RateLimit, earlier: number): number | undefined {
  if (earlier === RATE_LIMIT_PAUSES_MS.length) return undefined;
  const pauseMs = waitMs ?? RATE_LIMIT_PAUSES_MS[earlier];
  return pauseMs > MAX_RATE_LIMIT_MS ? undefined : pauseMs;
}
