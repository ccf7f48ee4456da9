import type { LoadProgress } from '../../engine/spec.ts';

const WINDOW_MS = 10_000;
const MIN_WINDOW_MS = 1000;

/** Turns reports of progress into the milliseconds left in their phase, or null while unknown. */
export function timeLeftEstimator(): (progress: LoadProgress, now: number) => number | null {
  let samples: (LoadProgress & { at: number })[] = [];
  return (progress, now) => {
    const last = samples.at(-1);
    if (last && (last.phase !== progress.phase || last.done > progress.done)) samples = [];
    samples.push({ ...progress, at: now });
    while (samples.length > 2 && now - samples[1].at >= WINDOW_MS) samples.shift();
    // Measured from the first report, so that bytes which were already here add no speed.
    const [elapsed, gained] = [now - samples[0].at, progress.done - samples[0].done];
    if (elapsed < MIN_WINDOW_MS || gained <= 0) return null;
    return (Math.max(0, progress.total - progress.done) * elapsed) / gained;
  };
}
