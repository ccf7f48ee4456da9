import { compileFunction } from 'node:vm';
import { expect, it } from 'vitest';
import { arithmeticTask } from './arithmetic.ts';

// Puts the words of a question into JavaScript, so that the answer comes from its text alone.
const WORDINGS = [
  [/^What is |^What (whole )?number (is )?|(, as a fraction)?\?$/g, ''],
  [/the remainder when (\d+) is divided by (\d+)/, 'remainder($1, $2)'],
  [/divided by/, '/'],
  [/half of/, '0.5 *'],
  [/ squared/, '^2'],
  [/(\d+) less than/, '-$1 +'],
  [/What must be added to (\d+) to make/, '-$1 +'],
  [/comes just after/, '1 +'],
  [/the mean of (.*) and (.*)/, 'sum([$1, $2]) / 3'],
  [/the least common multiple of (.*) and (.*)/, 'lcm($1, $2)'],
  [/the sum of .* from (\d+) to (\d+).*/, 'sum(range($1, $2))'],
  [
    /the result when (\d+) is increased by (\d+)% and then decreased by (\d+)%/,
    '$1 * (1 + $2/100) * (1 - $3/100)',
  ],
  [/%/, '/100'],
  [/ of /, ' * '],
  [/\^/g, '**'],
];

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
const FUNCTIONS = {
  range,
  sum: (values) => values.reduce((a, b) => a + b),
  lcm: (a, b) => range(1, b).find((times) => (times * a) % b === 0) * a,
  remainder: (a, b) => a % b,
  sqrt: Math.sqrt,
};
const evaluate = (code) =>
  compileFunction(`return ${code}`, Object.keys(FUNCTIONS))(...Object.values(FUNCTIONS));

it('has the answers that JavaScript works out from the questions', () => {
  for (const { input, target } of arithmeticTask.items({ level: null, seed: 1, count: 3000 })
    .items) {
    const sum = WORDINGS.reduce((text, [words, signs]) => text.replace(words, signs), input);
    expect(evaluate(target), input).toBeCloseTo(evaluate(sum), 9);
    expect(target).toMatch(/^-?\d+(\.\d\d?|\/\d+)?$/);
  }
});
