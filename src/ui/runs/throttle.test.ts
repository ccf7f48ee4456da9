import { afterEach, expect, test, vi } from 'vitest';
import { throttle } from './throttle.ts';

afterEach(() => vi.useRealTimers());

test('requests during slow work lead to one more run, after a longer rest', async () => {
  vi.useFakeTimers({ now: 0 });
  const starts = [];
  const ask = throttle(() => {
    starts.push(Date.now());
    return new Promise((resolve) => setTimeout(resolve, 500));
  });
  for (let count = 0; count < 50; count++) ask();
  await vi.runAllTimersAsync();
  expect(starts).toEqual([0, 2500]);
  ask();
  expect(starts).toHaveLength(3);
});
