import { expect, test } from 'vitest';
import { timeLeftEstimator } from './time-left.ts';

const downloaded = (done: number) => ({ phase: 'downloading', done, total: 1000 }) as const;

test('bytes that a resumed download starts with add no speed', () => {
  const estimate = timeLeftEstimator();
  expect(estimate(downloaded(500), 0)).toBeNull();
  expect(estimate(downloaded(600), 2000)).toBe(8000);
});

test('it follows the recent speed, and starts afresh in a new phase', () => {
  const estimate = timeLeftEstimator();
  estimate(downloaded(0), 0);
  for (let second = 1; second < 20; second++) estimate(downloaded(800 + second), second * 1000);
  expect(estimate(downloaded(820), 20_000)).toBe(180_000);
  expect(estimate({ ...downloaded(900), phase: 'converting' }, 21_000)).toBeNull();
});
