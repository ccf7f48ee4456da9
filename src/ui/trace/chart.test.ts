import { expect, test } from 'vitest';
import { barsPath, runningSum, stepsPath } from './chart.ts';

test('the line climbs at each counted token and runs to the last', () => {
  expect(stepsPath(runningSum([0, 2, 0, 3, 0]), 10)).toBe('M0 1H1.5V0.8000H3.5V0.5000H5');
});

test('a token without entropy has no bar, and keeps its place', () => {
  expect(barsPath([0, 1], 4)).toBe('M1.1 1V0.7500h0.8V1z');
});
