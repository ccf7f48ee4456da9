const MIN_REST_MS = 1000;
const REST_TO_WORK_RATIO = 4;

/**
 * Throttles `work`, which must not reject. It runs at once, then rests long enough to leave most of
 * the device to the model. Any number of calls in the meantime lead to one more run.
 */
export function throttle(work: () => Promise<void>): () => void {
  let wanted = false;
  let busy = false;

  async function loop(): Promise<void> {
    busy = true;
    while (wanted) {
      wanted = false;
      const began = Date.now();
      await work();
      const rest = Math.max(MIN_REST_MS, REST_TO_WORK_RATIO * (Date.now() - began));
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    busy = false;
  }

  return () => {
    wanted = true;
    if (!busy) void loop();
  };
}
