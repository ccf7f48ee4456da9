import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { RateLimit } from './hub.ts';
import { retrying } from './retry.ts';

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

/** The seconds at which a hub that limits until `until` is asked, and how it ends. */
async function ask(until: number, headers: Record<string, string> = {}) {
  const seconds: number[] = [];
  const attempt = async () => {
    seconds.push(Date.now() / 1000);
    if (seconds.at(-1) < until) throw new RateLimit('a/b', new Headers(headers));
    return 'arrived';
  };
  const ending = retrying(attempt, {}).catch(({ message }) => message);
  await vi.runAllTimersAsync();
  return { seconds, ending: await ending };
}

it.each([
  { 'retry-after': '200' },
  { 'retry-after': new Date(200_000).toUTCString() },
  { ratelimit: '"resolvers";r=0;t=200' },
])('waits as long as the hub says in %o', async (headers) => {
  expect(await ask(200, headers)).toEqual({ seconds: [0, 200], ending: 'arrived' });
});

it('outlasts the window of five minutes where the hub names no wait', async () => {
  expect((await ask(300)).ending).toBe('arrived');
});

it('gives up on a limit that stays, and at once on one that is said to last for hours', async () => {
  expect(await ask(Infinity, { 'retry-after': '7200' })).toMatchObject({ seconds: [0] });
  expect((await ask(Infinity)).ending).toMatch(/too many requests.*Try again in five minutes/);
});
