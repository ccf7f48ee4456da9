import { Decimal } from 'decimal.js';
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
class Swamped extends Error {}

/** Whether two expressions have one value at a point. Null if either has no real value there. */
export function agreeInFull(
  a: Expression,
  b: Expression,
  point: Map<string, number>,
): boolean | null {
  const Real = isQuick(a) && isQuick(b) ? LONG : SHORT;
  try {
    const [x, y] = [a, b].map((expression) => new Evaluator(Real, point).evaluate(expression));
    const size = Real.max(x.abs(), y.abs());
    return x
      .minus(y)
      .abs()
      .lte(size.times(`1e${GUARD_DIGITS - Real.precision}`));
  } catch (error) {
    return error instanceof Swamped ? false : null;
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
    const least = Real.min(a.abs(), b.abs());
    if (!least.isZero() && least.lt(noise)) throw new Swamped();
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
