import { distinct, type Makers } from '../maths.ts';
import { polynomial } from './writing.ts';

export const FIRST_STEPS: Makers = {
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
