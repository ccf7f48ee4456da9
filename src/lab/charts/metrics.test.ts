import { expect, test } from 'vitest';
import { metricsOf } from '../probes/summary.ts';
import { metricsChart } from './metrics.ts';

const PAGE = { width: 340, interactive: true };

/** Of ten items: right and explicit, right and implicit, and the rest wrong in silence. */
function bar(label, explicit, implicit) {
  const cases = Array.from({ length: 10 }, (_, at) => ({
    item: {},
    continuation: {
      verdict: at < explicit + implicit ? 'right' : 'other',
      classified: at < explicit,
    },
  }));
  return { label, ...metricsOf(cases) };
}

test('explicit and implicit stack up to accuracy, and each part names its bar and metric', () => {
  const bars = [{ label: 'Not begun', ...metricsOf([]) }, bar('None', 0, 0), bar('Wait', 1, 3)];
  const svg = metricsChart(bars, 'accuracy', PAGE);
  const marks = svg.matchAll(/data-bar="(\d)" data-metric="(\w+)".*? x="(.*?)".*? width="(.*?)"/g);
  const [explicit, implicit, ...rest] = [...marks].map(([, at, metric, x, width]) => ({
    names: [at, metric],
    x: Number(x),
    width: Number(width),
  }));
  expect([explicit.names, implicit.names, rest]).toEqual([
    ['2', 'explicitAccuracy'],
    ['2', 'implicitAccuracy'],
    [],
  ]);
  expect(implicit.x).toBeCloseTo(explicit.x + explicit.width, 1);
  expect(implicit.width).toBeCloseTo(3 * explicit.width, 1);
  expect(svg).toContain('Wait: 40.0%');
  expect(svg).toContain('None: 0.0%');
  expect(svg).not.toContain('Not begun');
});

test('a trigger stays text', () => {
  expect(metricsChart([bar('"><script>', 2, 0)], 'explicitRate', PAGE)).not.toContain('<script');
});

test('with nothing counted, it says so', () => {
  expect(metricsChart([], 'accuracy', PAGE)).toContain('no continuation to count');
});
