import { expect, test } from 'vitest';
import { periodOf } from './periods.ts';

test.each([
  ['2026-03-01T00:00', 'Today'],
  ['2026-02-28T23:59', 'Yesterday'],
  ['2026-02-22T00:00', 'Past week'],
  ['2026-02-21T23:59', 'Past month'],
  ['2025-03-01T00:05', 'Earlier'],
])('just after midnight on 1 March, %s is listed under %s', (time, period) => {
  expect(periodOf(new Date(time).getTime(), new Date('2026-03-01T00:05'))).toBe(period);
});
