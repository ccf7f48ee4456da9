import fc from 'fast-check';
import { expect, it } from 'vitest';
import { auroc } from './auroc.ts';

it("agrees with SciPy's mannwhitneyu over the number of pairs, ties included", () => {
  const cases = Array.from({ length: 30 }, (_, at) => {
    const score = (at * 7) % 11;
    return { score, positive: score + (at % 5) > 8 };
  });
  expect(auroc(cases)).toBeCloseTo(0.9449760765550238, 12);
});

it('is the share of pairs in the right order, or null without both kinds', () => {
  const one = fc.record({ score: fc.integer({ min: -3, max: 3 }), positive: fc.boolean() });
  const property = fc.property(fc.array(one), (cases) => {
    const pairs = cases.flatMap((a) =>
      cases.flatMap((b) =>
        a.positive && !b.positive ? (Math.sign(a.score - b.score) + 1) / 2 : [],
      ),
    );
    expect(auroc(cases)).toBe(pairs.length ? pairs.reduce((a, b) => a + b) / pairs.length : null);
  });
  fc.assert(property, { seed: 1 });
});
