import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitWeights } from './regression.ts';

const examples = Array.from({ length: 60 }, (_, at) => ({
  features: { bias: 1, x: (at % 7) / 3, y: ((at * at) % 11) / 5 - 1 },
  wrong: (at * 5) % 13 < 2 + (at % 7),
}));

// From scipy.optimize.minimize (Nelder-Mead) on the same penalised likelihood.
test.each([
  ['no prior', {}, [-1.36494, 0.97054, 0.08643]],
  ['a fair prior', { bias: -2, x: 1.5, y: 0.5, gone: 3 }, [-1.76147, 1.3964, 0.39163]],
  ['a prior that is far off', { bias: 30, x: -40, y: 25 }, [31.56898, -37.88619, 24.4766]],
])('agrees with SciPy from %s', (_, prior, expected) => {
  const [bias, x, y] = expected.map((weight) => expect.closeTo(weight, 4));
  expect(fitWeights(examples, prior)).toEqual({ bias, x, y });
});

test('stays finite, whether classes are separate, one is missing, or features repeat', () => {
  const row = fc.tuple(fc.double({ min: -50, max: 50, noNaN: true }), fc.boolean());
  const finite = (rows, x) => {
    const repeated = rows.map(([x, wrong]) => ({ features: { bias: 1, x, same: x }, wrong }));
    return Object.values(fitWeights(repeated, { x })).every(Number.isFinite);
  };
  fc.assert(fc.property(fc.array(row), fc.integer({ min: -9, max: 9 }), finite), { seed: 1 });
});
