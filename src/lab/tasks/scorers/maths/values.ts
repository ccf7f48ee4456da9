import * as maths from 'mathjs';
import { createRandom } from '../../../../engine/random.ts';
import type { Expression, Operation } from './parse.ts';
import { agreeInFull } from './precise.ts';

// Floating point throughout, so that no operation takes long, however large its operands.
type Value = maths.Complex;

const CONSTANTS = new Map([
  ['pi', maths.complex(Math.PI, 0)],
  ['e', maths.complex(Math.E, 0)],
  ['i', maths.complex(0, 1)],
]);
const POSITIVE_POINTS = 4;
const LARGEST_BINOMIAL = 10_000;

const OPERATIONS: Record<Operation, (a: Value, b: Value) => unknown> = {
  '+': maths.add,
  '-': maths.subtract,
  '*': maths.multiply,
  '/': maths.divide,
  '^': power,
  '!': (n) => (n.im === 0 && n.re >= 0 ? maths.gamma(n.re + 1) : NaN),
  root: (a, n) =>
    a.im === 0 && n.re % 2 === 1 ? maths.nthRoot(a.re, n.re) : power(a, maths.complex(1 / n.re, 0)),
  binom: (n, k) => (n.re <= LARGEST_BINOMIAL ? maths.combinations(n.re, k.re) : NaN),
  abs: maths.abs,
  exp: maths.exp,
  ln: maths.log,
  log: maths.log10,
  sin: maths.sin,
  cos: maths.cos,
  tan: maths.tan,
  cot: maths.cot,
  sec: maths.sec,
  csc: maths.csc,
  sinh: maths.sinh,
  cosh: maths.cosh,
  tanh: maths.tanh,
  arcsin: maths.asin,
  arccos: maths.acos,
  arctan: maths.atan,
};

function power(base: Value, exponent: Value): unknown {
  const isReal = base.im === 0 && exponent.im === 0;
  const result = isReal ? maths.pow(base.re, exponent.re) : maths.pow(base, exponent);
  // A power too small to hold is not zero.
  return result === 0 && base.re !== 0 ? NaN : result;
}

function sizeOf({ re, im }: Value): number {
  return Math.hypot(re, im);
}

/** Throws where the value is undefined or too large to hold. */
function evaluate(expression: Expression, coordinates: Map<string, number>): Value {
  if (typeof expression === 'string') {
    return CONSTANTS.get(expression) ?? maths.complex(coordinates.get(expression) ?? NaN, 0);
  }
  const result =
    typeof expression === 'object'
      ? OPERATIONS[expression.operation](
          ...(expression.operands.map((each) => evaluate(each, coordinates)) as [Value, Value]),
        )
      : Number(expression);
  const value = maths.complex(result as Value);
  if (!Number.isFinite(sizeOf(value))) throw new RangeError('No finite value');
  return value;
}

export function variablesOf(expression: Expression): string[] {
  if (typeof expression === 'string') return CONSTANTS.has(expression) ? [] : [expression];
  if (typeof expression !== 'object') return [];
  return [...new Set(expression.operands.flatMap(variablesOf))];
}

/** A few fixed points: some with every variable positive, then one with each variable negative. */
function pointsFor(a: Expression, b: Expression): Map<string, number>[] {
  const variables = [...new Set([a, b].flatMap(variablesOf))];
  const negated = [...Array<null>(variables.length ? POSITIVE_POINTS : 1).fill(null), ...variables];
  return negated.map((negative, point) => {
    const random = createRandom(point);
    return new Map(
      variables.map((variable) => {
        const size = 0.3 + 3 * random.float();
        return [variable, variable === negative ? -size : size];
      }),
    );
  });
}

/** Both values at each point. A negative one tells |x| from x, and counts only where both are real. */
function sample(a: Expression, b: Expression): [Value, Value][] {
  return pointsFor(a, b).flatMap((coordinates, point): [Value, Value][] => {
    try {
      const pair: [Value, Value] = [evaluate(a, coordinates), evaluate(b, coordinates)];
      return point >= POSITIVE_POINTS && pair.some(({ im }) => im !== 0) ? [] : [pair];
    } catch {
      return [];
    }
  });
}

function isClose(a: Value, b: Value, tolerance: number): boolean {
  const [least, most] = [sizeOf(a), sizeOf(b)].sort((x, y) => x - y);
  const gap = Math.hypot(a.re - b.re, a.im - b.im);
  return gap <= tolerance * (least === 0 ? 0.01 : most);
}

export function areEqual(a: Expression, b: Expression): boolean {
  // Floating point takes 2^60 for 2^60 - 1, so real values are compared in far more digits.
  const verdicts = pointsFor(a, b).map((point) => agreeInFull(a, b, point));
  if (verdicts.includes(false)) return false;
  return verdicts.every(Boolean) || areClose(a, b);
}

/** Whether a decimal of a calculator's length is `exact`, rounded. No whole number needs that. */
export function isRounding(decimal: Expression, exact: Expression): boolean {
  const isInexact = sample(decimal, exact).every(([, { re }]) => !Number.isInteger(re));
  return isInexact && areClose(decimal, exact);
}

function areClose(a: Expression, b: Expression): boolean {
  const pairs = sample(a, b);
  // Terms of a polynomial cancel and lose digits; a constant has no such excuse.
  const tolerance = pairs.length > 1 ? 1e-10 : 1e-13;
  return pairs.length > 0 && pairs.every(([x, y]) => isClose(x, y, tolerance));
}

/** Whether one is a constant multiple of the other, so that a = 0 and b = 0 say the same. */
export function areProportional(a: Expression, b: Expression): boolean {
  const ratios = sample(a, b).map(([x, y]) => maths.divide(x, y) as Value);
  const isUsable = (ratio: Value): boolean => sizeOf(ratio) > 1e-9 && sizeOf(ratio) < 1e9;
  return (
    ratios.length > 1 &&
    ratios.every((ratio) => isUsable(ratio) && isClose(ratio, ratios[0], 1e-10))
  );
}
