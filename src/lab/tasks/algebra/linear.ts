import { distinct, fraction, type Makers } from '../maths.ts';
import { polynomial, signed } from './writing.ts';

export const LINEAR: Makers = {
  'two-step-equation'(random) {
    const [a, b, x] = [random.int(2, 9), signed(random, 20), signed(random, 12)];
    return [`Solve for x: ${polynomial(a, b)} = ${a * x + b}`, x];
  },
  'both-sides'(random) {
    const [a, c] = distinct(random, 2, 2, 9);
    const [b, d] = [signed(random, 15), signed(random, 15)];
    return [`Solve for x: ${polynomial(a, b)} = ${polynomial(c, d)}`, fraction(d - b, a - c)];
  },
  'bracket-equation'(random) {
    const [a, b, c, x] = [
      random.int(2, 7),
      signed(random, 9),
      random.int(2, 15),
      signed(random, 10),
    ];
    return [`Solve for x: ${a}(${polynomial(1, b)}) - ${c} = ${a * (x + b) - c}`, x];
  },
  'collect-brackets'(random) {
    const [a, c] = distinct(random, 2, 2, 8);
    const [b, d] = [signed(random, 9), signed(random, 9)];
    return [
      `Simplify ${a}(${polynomial(1, b)}) - ${c}(${polynomial(1, d)}).`,
      polynomial(a - c, a * b - c * d),
    ];
  },
  'two-binomials'(random) {
    const [a, b, c] = [random.int(1, 4), signed(random, 9), signed(random, 9)];
    return [`Expand (${polynomial(a, b)})(${polynomial(1, c)}).`, polynomial(a, a * c + b, b * c)];
  },
  'negative-input'(random) {
    const [a, b, c, x] = [
      random.int(1, 4),
      signed(random, 9),
      signed(random, 9),
      -random.int(2, 6),
    ];
    return [`If x = ${x}, what is ${polynomial(a, b, c)}?`, a * x * x + b * x + c];
  },
  slope(random) {
    const [x1, x2] = distinct(random, 2, -6, 9);
    const [y1, y2] = distinct(random, 2, -9, 9);
    return [
      `What is the slope of the line through (${x1}, ${y1}) and (${x2}, ${y2})?`,
      fraction(y2 - y1, x2 - x1),
    ];
  },
  inequality(random) {
    const [a, b, edge] = [
      random.pick([-1, 1]) * random.int(2, 7),
      signed(random, 12),
      signed(random, 9),
    ];
    return [
      `Solve the inequality ${polynomial(a, b)} < ${a * edge + b}.`,
      `x ${a > 0 ? '<' : '>'} ${edge}`,
    ];
  },
  'divide-monomials'(random) {
    const [quotient, divisor, kept, lost] = [
      random.int(2, 9),
      random.int(2, 6),
      random.int(2, 5),
      random.int(2, 4),
    ];
    return [
      `Simplify (${quotient * divisor}x^${kept + lost}) / (${divisor}x^${lost}).`,
      `${quotient}x^${kept}`,
    ];
  },
  'sequence-term'(random) {
    const [first, step] = [random.int(1, 20), random.int(2, 9)];
    const terms = [0, 1, 2, 3].map((index) => first + index * step).join(', ');
    return [
      `An arithmetic sequence starts ${terms}. Write its nth term in terms of n.`,
      polynomial(step, first - step).replace('x', 'n'),
    ];
  },
};
