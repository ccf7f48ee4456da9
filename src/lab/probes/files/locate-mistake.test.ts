import fc from 'fast-check';
import { expect, it } from 'vitest';
import { locateMistake } from './locate-mistake.ts';

const SUMS = 'She buys 3 * 4 = 12 pears.\nShe has 12 - 2 = 10 left.\nShe pays 10 * 5 = 50 pence.';
const CODE = "We trace it:\n1. The text is 'a.b'.\n2. Its length is 3.\n3. It returns 3.";

function located(wrong, right) {
  const found = locateMistake(wrong, right, right === SUMS);
  return found && [found.step, found.steps, wrong.slice(found.start, found.end)];
}

it.each([
  [SUMS.replace('= 12', '= 13'), SUMS, [0, 3, '13']],
  [SUMS.replace('- 2 = 10', '+ 2 = 14'), SUMS, [1, 3, '+ 2 = 14']],
  [SUMS.replace('= 10', '= -10'), SUMS, [1, 3, '-10']],
  // Other words and spacing before the mistake are no difference.
  [`So she gets 3 x 4 = 12 pears  \n\n${SUMS.slice(27).replace('50', '55')}`, SUMS, [2, 3, '55']],
  [CODE.replaceAll('3.', '4.'), CODE, [1, 3, '4']],
  [CODE.replace('a.b', 'ab').replace('is 3', 'is 2'), CODE, [0, 3, 'ab']],
])('finds the mistake in %j', (wrong, right, expected) => {
  expect(located(wrong, right)).toEqual(expected);
});

it.each([
  ['the same chain', SUMS, SUMS],
  ['a chain that only stops early', SUMS.slice(0, 26), SUMS],
  ['a chain that only goes on', `${SUMS}\nTwice that is 100.`, SUMS],
  ['another way to work', 'Each of them costs 5 pence, so four cost 20.\nThat is 60.', SUMS],
  ['steps in another order', 'She buys 12 - 2 = 10 pears.\nShe pays 55.', SUMS],
  ['steps run together', SUMS.replaceAll('\n', ' ').replace('50', '55'), SUMS],
  ['a step in other words', CODE.replace('The text is', 'We get').replace('is 3', 'is 2'), CODE],
])('gives no place for %s', (_, wrong, right) => {
  expect(located(wrong, right)).toBeNull();
});

it('marks some text within one line of the chain, or nothing', () => {
  const word = fc.constantFrom('1', '22', '-3', '=', '+', 'so', "'a'", '.', ':', '\n', '🍐');
  const chain = fc.array(word, { maxLength: 12 }).map((words) => words.join(' '));
  fc.assert(
    fc.property(chain, chain, chain, fc.boolean(), (shared, ours, theirs, isMaths) => {
      const wrong = `${shared} ${ours}`;
      const found = locateMistake(wrong, `${shared} ${theirs}`, isMaths);
      if (!found) return;
      expect(found.step).toBeLessThan(found.steps);
      expect(found.end).toBeLessThanOrEqual(wrong.length);
      expect(wrong.slice(found.start, found.end)).toMatch(/^\S.*$/);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
