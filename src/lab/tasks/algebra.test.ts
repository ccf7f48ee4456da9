import { compileFunction } from 'node:vm';
import { expect, it } from 'vitest';
import { symbolicScorer } from './scorers/symbolic.ts';
import { algebraTask } from './algebra.ts';

const REWRITE = /(?:Simplify|Expand|form of) ([^,.?]*)/;
const POINTS = [-2, 0.5, 3];
const GRID = Array.from({ length: 61 }, (_, index) => index / 2 - 15);

const equal = (a, b) => Math.abs(a - b) < 1e-9;

function at(maths, x, y = 0) {
  const code = maths
    .replace(/\\sqrt\{(\d+)\}/, 'sqrt($1)')
    .replace(/[{}]/g, '')
    .replace(/\|(.*)\|/, 'abs($1)')
    .replace(/(?<=[\d)])(?=[a-z(])/g, '*')
    .replace(/(?<!\w)[ni]\b/g, 'x')
    .replaceAll('^', '**')
    .replace(/(.*) = (.*)/, 'equal($1, $2)');
  const scope = { x, y, equal, abs: Math.abs, sqrt: Math.sqrt };
  return compileFunction(`return ${code}`, Object.keys(scope))(...Object.values(scope));
}
const pair = (answer) => answer.slice(1, -1).split(',').map(Number);
function twoRoots(answer) {
  const roots = answer.includes('\\pm')
    ? ['+', '-'].map((sign) => answer.replace('\\pm', sign))
    : answer.split(',');
  return [...new Set(roots.map((root) => at(root, 0)))];
}

// Each check puts the answer back into the question, as JavaScript.
const CHECKS = [
  [/^Solve for x: (.*)/, (answer, equation) => at(equation, at(answer, 0))],
  [
    /^If x = (\S+?)(?: and y = (\d+))?, what is (.*)\?/,
    (answer, x, y, sum) => at(sum, +x, +y) === +answer,
  ],
  [
    /\((\d) \+ (\d)i\)\((\d) - (\d)i\), where/,
    (answer, a, b, c, d) =>
      [0, 1].every((i) => at(answer, i) === a * c + b * d + (b * c - a * d) * i),
  ],
  [REWRITE, (answer, sum) => POINTS.every((x) => equal(at(sum, x), at(answer, x)))],
  [
    /through \((.*), (.*)\) and \((.*), (.*)\)/,
    (answer, a, b, c, d) => equal(at(answer, 0) * (c - a), d - b),
  ],
  [/inequality (.*<.*\d)\.$/, (answer, claim) => GRID.every((x) => at(claim, x) === at(answer, x))],
  [
    /inequality (.*)\. Give/,
    (answer, claim) =>
      GRID.every((x) => at(claim, x) === (x >= pair(answer)[0] && x <= pair(answer)[1])),
  ],
  [
    /sequence starts (.*)\. Write/,
    (answer, terms) => terms.split(',').every((term, index) => at(answer, index + 1) === +term),
  ],
  [
    /solutions of ([^,.]*)/,
    (answer, equation) => twoRoots(answer).filter((x) => at(equation, x)).length === 2,
  ],
  [
    /^Solve (.*) and (.*)\. Give/,
    (answer, ...equations) => equations.every((equation) => at(equation, ...pair(answer))),
  ],
  [
    /f\(x\) = (.*) and g\(x\) = (.*)\. What/,
    (answer, f, g) => POINTS.every((x) => at(f, at(g, x)) === at(answer, x)),
  ],
  [/inverse .* = (.*),/, (answer, f) => POINTS.every((x) => at(answer, at(f, x)) === x)],
  [
    /factor of (.*) is (.*)\. What/,
    (answer, whole, factor) => POINTS.every((x) => at(factor, x) * at(answer, x) === at(whole, x)),
  ],
  [
    /parabola y = (.*)\?/,
    (answer, curve) => {
      const [x, y] = pair(answer);
      return at(curve, x) === y && at(curve, x - 1) === at(curve, x + 1);
    },
  ],
];

const { items } = algebraTask.items({ level: null, seed: 1, count: 1000 });

it('has answers that satisfy their questions', () => {
  for (const { input, target } of items) {
    const [wording, holds] = CHECKS.find(([wording]) => wording.test(input));
    expect(holds(target, ...wording.exec(input).slice(1)), `${input} ${target}`).toBe(true);
    expect(`${input} ${target}`).not.toMatch(/\b[01]x|[+-] -|[+-] 0\b/);
  }
});

it('scores each answer right, and no expression copied from a question', async () => {
  for (const item of items) {
    expect((await symbolicScorer.score(`So it is ${item.target}.`, item)).correct, item.input).toBe(
      true,
    );
    const copied = REWRITE.exec(item.input)?.[1];
    if (copied) expect((await symbolicScorer.score(copied, item)).correct, item.input).toBe(false);
  }
});
