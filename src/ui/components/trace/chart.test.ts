import { expect, test } from 'vitest';
import { barsPath, gaugeTop } from './chart.ts';

test('a token without entropy has no bar, and keeps its place', () => {
  expect(barsPath([0, 1], 4)).toBe('M1.1 1V0.7500h0.8V1z');
});

test('the gauge has room for the score and its threshold, unless that is out of all reach', () => {
  expect([gaugeTop(1, 2), gaugeTop(1, 8), gaugeTop(40, 6)]).toEqual([4, 10, 50]);
  expect([gaugeTop(1, 1000), gaugeTop(1, Infinity)]).toEqual([4, 4]);
});
