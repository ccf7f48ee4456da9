/** How many messages are in the page at once. The others keep neither elements nor tokens. */
export const WINDOW = 24;
/** How far the window moves at a time. Even, so that a question stays with its reply. */
export const STRIDE = 6;

/** Where the window starts: at `wanted`, or as near it as a thread of `length` messages allows. */
export function windowStart(length: number, wanted: number): number {
  const latest = 2 * Math.ceil((length - WINDOW) / 2);
  return Math.max(0, Math.min(wanted, latest));
}
