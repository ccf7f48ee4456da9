import { distinct, fraction, type Makers } from '../maths.ts';
import { polynomial, signed } from './writing.ts';

export const ADVANCED: Makers = {
  'quadratic-roots'(random) {
    const [p, q] = distinct(random, 2, -9, 9);
    return [`Find both solutions of ${polynomial(1, -p - q, p * q)} = 0.`, `${p}, ${q}`];
  },
  'surd-roots'(random) {
    const [centre, square] = [signed(random, 7), random.pick([2, 3, 5, 6, 7, 10, 11])];
    return [
      `Find both solutions of ${polynomial(1, -2 * centre, centre ** 2 - square)} = 0, ` +
        `in exact form.`,
      `${centre} \\pm \\sqrt{${square}}`,
    ];
  },
  'absolute-value'(random) {
    const [a, b, c] = [random.int(2, 5), signed(random, 9), random.int(2, 15)];
    return [
      `Find both solutions of |${polynomial(a, b)}| = ${c}.`,
      `${fraction(c - b, a)}, ${fraction(-c - b, a)}`,
    ];
  },
  simultaneous(random) {
    const [x, y] = [signed(random, 8), signed(random, 8)];
    const [a, b, c] = distinct(random, 3, 2, 6);
    return [
      `Solve ${a}x + ${b}y = ${a * x + b * y} and ${c}x - y = ${c * x - y}. ` +
        `Give the pair (x, y).`,
      `(${x}, ${y})`,
    ];
  },
  composition(random) {
    const [a, b, c] = [random.int(2, 4), signed(random, 6), signed(random, 9)];
    return [
      `Let f(x) = ${polynomial(1, 0, c)} and g(x) = ${polynomial(a, b)}. What is f(g(x))?`,
      polynomial(a * a, 2 * a * b, b * b + c),
    ];
  },
  inverse(random) {
    const [a, b] = [random.int(2, 9), signed(random, 15)];
    return [
      `What is the inverse of the function f(x) = ${polynomial(a, b)}, in terms of x?`,
      `(${polynomial(1, -b)})/${a}`,
    ];
  },
  'other-factor'(random) {
    const [a, b, c] = [random.int(2, 5), signed(random, 7), signed(random, 7)];
    return [
      `One factor of ${polynomial(a, a * c + b, b * c)} is ${polynomial(1, c)}. ` +
        `What must it be multiplied by to give that quadratic?`,
      polynomial(a, b),
    ];
  },
  'complex-product'(random) {
    const [a, b, c, d] = distinct(random, 4, 2, 9);
    return [
      `Simplify (${a} + ${b}i)(${c} - ${d}i), where i is the imaginary unit.`,
      polynomial(b * c - a * d, a * c + b * d).replace('x', 'i'),
    ];
  },
  'add-surds'(random) {
    const [a, b] = distinct(random, 2, 2, 7);
    const root = random.pick([2, 3, 5, 7]);
    return [`Simplify sqrt(${a * a * root}) + sqrt(${b * b * root}).`, `${a + b}\\sqrt{${root}}`];
  },
  vertex(random) {
    const [a, x, y] = [random.int(1, 3), signed(random, 6), signed(random, 12)];
    return [
      `What is the vertex of the parabola y = ${polynomial(a, -2 * a * x, a * x * x + y)}? ` +
        `Give the pair (x, y).`,
      `(${x}, ${y})`,
    ];
  },
  'quadratic-inequality'(random) {
    const low = random.int(-9, 5);
    const high = low + random.int(2, 9);
    return [
      `Solve the inequality ${polynomial(1, -low - high, low * high)} <= 0. Give an interval.`,
      `[${low}, ${high}]`,
    ];
  },
  'equal-powers'(random) {
    const [base, a, b, exponent] = [
      random.pick([2, 3, 5]),
      random.int(2, 5),
      signed(random, 6),
      random.int(2, 5),
    ];
    return [
      `Solve for x: ${base}^(${polynomial(a, b)}) = ${base ** exponent}`,
      fraction(exponent - b, a),
    ];
  },
};
