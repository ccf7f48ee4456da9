// Compares two expressions by their values at a few points: with many digits where they are real,
// and otherwise as complex numbers in floating point.
import { Complex } from 'complex.js';
import { Decimal } from 'decimal.js';
import { createRandom } from '../../../../engine/random.ts';
import type { Expression, Operation } from './parse.ts';

// Sums, products and square roots are quick at any length. Logarithms and sines are not.
const LONG = Decimal.clone({ precision: 1000 });
const SHORT = Decimal.clone({ precision: 80 });
const QUICK: ReadonlySet<Operation> = new Set(['+', '-', '*', '/', '!', 'binom', 'abs']);
/** The last digits of a result, which rounding may have touched. */
const GUARD_DIGITS = 15;
// Beyond these, one operation would take seconds.
const MAX_FACTORS = 3000;
const MAX_EXPONENT = 1e9;
const MAX_ARGUMENT = 1000;

/** A term is too small beside another to show in their sum. */
class LostTerm extends Error {}

/** Whether two expressions have one value at a point. Null if either has no real value there. */
function agreePrecisely(a: Expression, b: Expression, point: Map<string, number>): boolean | null {
  const Real = isQuick(a) && isQuick(b) ? LONG : SHORT;
  try {
    const [x, y] = [a, b].map((expression) => new Evaluator(Real, point).evaluate(expression));
    const size = Real.max(x.abs(), y.abs());
    return x
      .minus(y)
      .abs()
      .lte(size.times(`1e${GUARD_DIGITS - Real.precision}`));
  } catch (error) {
    return error instanceof LostTerm ? false : null;
  }
}

function isQuick(expression: Expression): boolean {
  if (typeof expression !== 'object') return true;
  const { operation, operands } = expression;
  const isSimple =
    QUICK.has(operation) ||
    (operation === 'root' && operands[1] === 2) ||
    (operation === '^' && isWhole(operands[1]));
  return isSimple && operands.every(isQuick);
}

function isWhole(expression: Expression): boolean {
  if (typeof expression !== 'object') return Number.isInteger(expression);
  return ['+', '-', '*', '^'].includes(expression.operation) && expression.operands.every(isWhole);
}

class Evaluator {
  private readonly Real: typeof Decimal;
  private readonly point: Map<string, number>;
  /** A share of a value that is no more than rounding. */
  private readonly noise: Decimal;

  constructor(Real: typeof Decimal, point: Map<string, number>) {
    this.Real = Real;
    this.point = point;
    this.noise = new Real(`1e${2 * GUARD_DIGITS - Real.precision}`);
  }

  /** Throws where the value is not real, or is out of reach. */
  evaluate(expression: Expression): Decimal {
    const { Real } = this;
    let value: Decimal;
    if (expression === 'pi') value = Real.acos(-1);
    else if (expression === 'e') value = Real.exp(1);
    else if (typeof expression === 'string') value = new Real(this.point.get(expression) ?? NaN);
    else if (typeof expression !== 'object') value = new Real(String(expression));
    else {
      const [a, b] = expression.operands.map((operand) => this.evaluate(operand));
      value = this.apply(expression.operation, a, b);
    }
    if (!value.isFinite()) throw new RangeError('No real value');
    return value;
  }

  private apply(operation: Operation, a: Decimal, b: Decimal): Decimal {
    switch (operation) {
      case '+':
        return this.sum(a, b);
      case '-':
        return this.sum(a, b.neg());
      case '*':
        return a.times(b);
      case '/':
        return a.div(b);
      case '^':
        return a.pow(within(b, MAX_EXPONENT));
      case 'root':
        if (b.eq(2)) return a.sqrt();
        return b.mod(2).eq(1) ? a.abs().pow(b.pow(-1)).times(a.s) : a.pow(b.pow(-1));
      case '!':
        return this.falling(a, a);
      case 'binom':
        return this.falling(a, b).div(this.falling(b, b));
      case 'abs':
        return a.abs();
      case 'exp':
        return within(a, MAX_EXPONENT).exp();
      case 'ln':
        return a.ln();
      case 'log':
        return a.log();
      default:
        return this.trigonometric(operation, within(a, MAX_ARGUMENT));
    }
  }

  private trigonometric(name: Operation, a: Decimal): Decimal {
    // The sine of a rounded π is not quite 0.
    const settled = (value: Decimal): Decimal =>
      value.abs().lt(a.abs().times(this.noise)) ? value.times(0) : value;
    const [sin, cos] = [(): Decimal => settled(a.sin()), (): Decimal => settled(a.cos())];
    const functions: Partial<Record<Operation, () => Decimal>> = {
      sin,
      cos,
      tan: () => sin().div(cos()),
      cot: () => cos().div(sin()),
      sec: () => cos().pow(-1),
      csc: () => sin().pow(-1),
      sinh: () => a.sinh(),
      cosh: () => a.cosh(),
      tanh: () => a.tanh(),
      arcsin: () => a.asin(),
      arccos: () => a.acos(),
      arctan: () => a.atan(),
    };
    return functions[name]!();
  }

  private sum(a: Decimal, b: Decimal): Decimal {
    const { Real } = this;
    const noise = Real.max(a.abs(), b.abs()).times(this.noise);
    const min = Real.min(a.abs(), b.abs());
    if (!min.isZero() && min.lt(noise)) throw new LostTerm();
    const sum = a.plus(b);
    return sum.abs().lt(noise) ? new Real(0) : sum;
  }

  /** n (n - 1) (n - 2) ..., with `count` factors. */
  private falling(n: Decimal, count: Decimal): Decimal {
    if (!count.isInteger() || count.lt(0)) throw new RangeError('No whole count');
    const factors = within(count, MAX_FACTORS).toNumber();
    let product = new this.Real(1);
    for (let at = 0; at < factors; at++) product = product.times(n.minus(at));
    return product;
  }
}

function within(value: Decimal, limit: number): Decimal {
  if (value.abs().gt(limit)) throw new RangeError('Too large');
  return value;
}

const CONSTANTS = new Map([
  ['pi', new Complex(Math.PI)],
  ['e', new Complex(Math.E)],
  ['i', new Complex(0, 1)],
]);
const POSITIVE_POINTS = 4;
const MAX_BINOMIAL = 10_000;
// The next factorial is too large for floating point.
const MAX_FACTORIAL = 170;

// All of these use floating point, so that none takes long, however large its operands.
const OPERATIONS: Record<Operation, (a: Complex, b: Complex) => Complex | number> = {
  '+': (a, b) => a.add(b),
  '-': (a, b) => a.sub(b),
  '*': (a, b) => a.mul(b),
  '/': (a, b) => a.div(b),
  '^': power,
  '!': (n) => (n.im === 0 && n.re >= 0 ? factorial(n.re) : NaN),
  root: (a, n) =>
    a.im === 0 && n.re % 2 === 1
      ? Math.sign(a.re) * Math.abs(a.re) ** (1 / n.re)
      : power(a, new Complex(1 / n.re)),
  binom: (n, k) => binomial(n.re, k.re),
  abs: (a) => a.abs(),
  exp: (a) => a.exp(),
  ln: (a) => a.log(),
  log: (a) => a.log().div(Math.LN10),
  sin: (a) => a.sin(),
  cos: (a) => a.cos(),
  tan: (a) => a.tan(),
  cot: (a) => a.cot(),
  sec: (a) => a.sec(),
  csc: (a) => a.csc(),
  sinh: (a) => a.sinh(),
  cosh: (a) => a.cosh(),
  tanh: (a) => a.tanh(),
  arcsin: (a) => a.asin(),
  arccos: (a) => a.acos(),
  arctan: (a) => a.atan(),
};

function power(base: Complex, exponent: Complex): Complex | number {
  const isReal =
    base.im === 0 && exponent.im === 0 && (base.re >= 0 || Number.isInteger(exponent.re));
  if (!isReal) return base.pow(exponent);
  const result = base.re ** exponent.re;
  // A power too small to hold is not zero.
  return result === 0 && base.re !== 0 ? NaN : result;
}

/** A variable's sample points are not whole numbers, so this is the gamma function of `n + 1`. */
function factorial(n: number): number {
  if (n > MAX_FACTORIAL) return NaN;
  if (n >= 1) return n * factorial(n - 1);
  if (n === 0) return 1;
  // Stirling's series is accurate to 15 digits at n + 20, and the recurrence leads back from there.
  const x = n + 20;
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  let result = Math.sqrt(2 * Math.PI * x) * (x / Math.E) ** x * Math.exp(series);
  for (let step = 1; step <= 20; step++) result /= n + step;
  return result;
}

function binomial(n: number, k: number): number {
  if (!Number.isInteger(n) || !Number.isInteger(k) || k < 0 || k > n || n > MAX_BINOMIAL)
    return NaN;
  let result = 1;
  for (let step = 1; step <= Math.min(k, n - k); step++) result = (result * (n + 1 - step)) / step;
  return result;
}

function sizeOf({ re, im }: Complex): number {
  return Math.hypot(re, im);
}

/** Throws where the value is undefined or too large to hold. */
function evaluate(expression: Expression, point: Map<string, number>): Complex {
  if (typeof expression === 'string') {
    return CONSTANTS.get(expression) ?? new Complex(point.get(expression)!);
  }
  const result =
    typeof expression === 'object'
      ? OPERATIONS[expression.operation](
          ...(expression.operands.map((each) => evaluate(each, point)) as [Complex, Complex]),
        )
      : Number(expression);
  const value = new Complex(result);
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

/** Evaluates both at each point. A negative point tells |x| from x, and counts only if both are real. */
function sample(a: Expression, b: Expression): [Complex, Complex][] {
  return pointsFor(a, b).flatMap((coordinates, point): [Complex, Complex][] => {
    try {
      const pair: [Complex, Complex] = [evaluate(a, coordinates), evaluate(b, coordinates)];
      return point >= POSITIVE_POINTS && pair.some(({ im }) => im !== 0) ? [] : [pair];
    } catch {
      return [];
    }
  });
}

function isClose(a: Complex, b: Complex, tolerance: number): boolean {
  const [min, max] = [sizeOf(a), sizeOf(b)].sort((x, y) => x - y);
  const gap = Math.hypot(a.re - b.re, a.im - b.im);
  return gap <= tolerance * (min === 0 ? 0.01 : max);
}

export function areEqual(a: Expression, b: Expression): boolean {
  // Floating point takes 2^60 for 2^60 - 1, so real values are compared in far more digits.
  const verdicts = pointsFor(a, b).map((point) => agreePrecisely(a, b, point));
  if (verdicts.includes(false)) return false;
  return verdicts.every(Boolean) || areClose(a, b);
}

/** Whether a decimal of a calculator's length is `exact`, rounded. A whole number is never rounded. */
export function isRounding(decimal: Expression, exact: Expression): boolean {
  const isInexact = sample(decimal, exact).every(([, { re }]) => !Number.isInteger(re));
  return isInexact && areClose(decimal, exact);
}

function areClose(a: Expression, b: Expression): boolean {
  const pairs = sample(a, b);
  // The terms of a polynomial cancel and lose digits, so it gets more tolerance than a constant.
  const tolerance = pairs.length > 1 ? 1e-10 : 1e-13;
  return pairs.length > 0 && pairs.every(([x, y]) => isClose(x, y, tolerance));
}

/** Whether one is a constant multiple of the other, so that a = 0 and b = 0 say the same. */
export function areProportional(a: Expression, b: Expression): boolean {
  const ratios = sample(a, b).map(([x, y]) => x.div(y));
  const isUsable = (ratio: Complex): boolean => sizeOf(ratio) > 1e-9 && sizeOf(ratio) < 1e9;
  return (
    ratios.length > 1 &&
    ratios.every((ratio) => isUsable(ratio) && isClose(ratio, ratios[0], 1e-10))
  );
}
