import { expect, test } from 'vitest';
import { formatBytes } from '../store/bytes.ts';
import { formatCount, formatDuration, periodOf } from './format.ts';

test.each([
  [0, '0 ms'],
  [999.6, '1 s'],
  [2540, '2.5 s'],
  [42_400, '42 s'],
  [59_700, '1 min'],
  [185_000, '3 min 5 s'],
  [3_599_900, '1 h'],
  [4_800_000, '1 h 20 min'],
])('%d ms reads as %s', (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test.each([
  [0, '0 B'],
  [999, '999 B'],
  [999_999, '1 MB'],
  [269_060_552, '269 MB'],
  [1_240_000_000, '1.2 GB'],
])('%d bytes read as %s', (bytes, text) => {
  expect(formatBytes(bytes)).toBe(text);
});

test('counts are whole and grouped', () => {
  expect(formatCount(12345.6)).toBe('12,346');
});

test.each([
  ['2026-03-01T00:00', 'Today'],
  ['2026-02-28T23:59', 'Yesterday'],
  ['2026-02-22T00:00', 'Past week'],
  ['2026-02-21T23:59', 'Past month'],
  ['2025-03-01T00:05', 'Earlier'],
])('just after midnight on 1 March, %s is listed under %s', (time, period) => {
  expect(periodOf(new Date(time).getTime(), new Date('2026-03-01T00:05'))).toBe(period);
});
