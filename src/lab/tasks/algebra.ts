import type { Random } from '../../engine/random.ts';
import { distinct, fraction, mathsTask, type Generators } from './maths.ts';

/** Writes a polynomial from the highest power down: (1, 0, -4) gives "x^2 - 4". */
function polynomial(...coefficients: number[]): string {
  const terms = coefficients.flatMap((coefficient, index) => {
    if (coefficient === 0) return [];
    const power = coefficients.length - 1 - index;
    const size = Math.abs(coefficient) === 1 && power > 0 ? '' : Math.abs(coefficient);
    return `${coefficient < 0 ? '-' : '+'} ${size}${['', 'x'][power] ?? `x^${power}`}`;
  });
  return terms.join(' ').replace(/^\+ /, '').replace(/^- /, '-');
}

/** Draws a whole number of either sign, but never zero. */
function signed(random: Random, largest: number): number {
  return random.pick([-1, 1]) * random.int(1, largest);
}

const FIRST_STEPS: Generators = {
  'undo-adding'(random) {
    const [x, a] = distinct(random, 2, 1, 10);
    return [`Solve for x: x + ${a} = ${x + a}`, x];
  },
  'undo-subtracting'(random) {
    const [a, b] = distinct(random, 2, 1, 10);
    return [`Solve for x: x - ${a} = ${b}`, a + b];
  },
  'undo-multiplying'(random) {
    const [x, a] = distinct(random, 2, 2, 10);
    return [`Solve for x: ${a}x = ${a * x}`, x];
  },
  'undo-dividing'(random) {
    const [a, b] = distinct(random, 2, 2, 9);
    return [`Solve for x: x / ${a} = ${b}`, a * b];
  },
  substitute(random) {
    const [x, a, b] = distinct(random, 3, 2, 7);
    return [`If x = ${x}, what is ${a}x + ${b}?`, a * x + b];
  },
  'substitute-two'(random) {
    const [x, y] = distinct(random, 2, 2, 10);
    return [`If x = ${x} and y = ${y}, what is x * y?`, x * y];
  },
  'like-terms'(random) {
    const [a, b] = distinct(random, 2, 2, 9);
    return [`What is the simplified form of ${a}x + ${b}x?`, `${a + b}x`];
  },
  distribute(random) {
    const [a, b] = distinct(random, 2, 2, 9);
    return [`What is the expanded form of ${a}(x + ${b})?`, polynomial(a, a * b)];
  },
  'multiply-powers'(random) {
    const [a, b] = distinct(random, 2, 2, 8);
    return [`What is the simplified form of x^${a} * x^${b}?`, `x^{${a + b}}`];
  },
};

const LINEAR: Generators = {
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

const ADVANCED: Generators = {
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

export const algebraTask = mathsTask(
  {
    id: 'algebra',
    label: 'Algebra',
    description: 'Equations and expressions, whose answers can be written in many equal ways.',
    scorer: 'symbolic',
  },
  [
    ['One-step equations, substitution and like terms', FIRST_STEPS],
    ['Linear equations, inequalities, slopes and brackets', LINEAR],
    ['Quadratics, simultaneous equations, functions, surds and complex numbers', ADVANCED],
  ],
);
