
const LEAST_REST_MS = 1000;
const REST_PER_WORK = 4;

/**
 * Returns a way to ask for `work`, which must not reject. It runs at once, then rests long enough to
 * leave the model most of the device. Any number of requests meanwhile lead to one more run.
 */
export function paced(work: () => Promise<void>): () => void {
  let wanted = false;
  let busy = false;

  async function loop(): Promise<void> {
    busy = true;
    while (wanted) {
      wanted = false;
      const began = Date.now();
      await work();
      const rest = Math.max(LEAST_REST_MS, REST_PER_WORK * (Date.now() - began));
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    busy = false;
  }

  return () => {
    wanted = true;
    if (!busy) void loop();
  };
}
