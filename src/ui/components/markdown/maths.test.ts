import { expect, test } from 'vitest';
import { formulaAt } from './maths.ts';

test.each([
  ['$x^2$ grows', 'x^2', false],
  ['$5$ apples', '5', false],
  ['$2 + 2 = 4$.', '2 + 2 = 4', false],
  ['$ a \\times b $', 'a \\times b', false],
  ['$3 \\text{ red hats}$', '3 \\text{ red hats}', false],
  ['$\\$5 + \\$2$', '\\$5 + \\$2', false],
  ['\\(a_1\\) and', 'a_1', false],
  ['$$\n\\frac{1}{2}\n$$', '\\frac{1}{2}', true],
  ['\\[a \\\\[2pt] b\\]', 'a \\\\[2pt] b', true],
])('%j is a formula', (source, tex, display) => {
  expect(formulaAt(source)).toMatchObject({ tex, display });
});

test.each([
  '$5 and $10',
  '$5-$10',
  '$5+$10=$15',
  '$5 or 10$ each',
  '$ 5 and $ 10',
  '$ 5 + $ 10',
  '$5 ($.50 each)',
  '$5，而不是10$',
  '$HOME/$USER',
  '$5\nthen 6$',
  '$5, see `a$`',
  '$$5 and $$10',
  '\\(unclosed',
])('%j is not', (source) => {
  expect(formulaAt(source)).toBeNull();
});
