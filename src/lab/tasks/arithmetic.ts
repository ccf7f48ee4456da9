import { distinct, fraction, gcd, mathsTask, properFraction, type Generators } from './maths.ts';

const ONE_OPERATION: Generators = {
  sum({ int }) {
    const [a, b] = [int(2, 20), int(2, 12)];
    return [`What is ${a} + ${b}?`, a + b];
  },
  difference({ int }) {
    const [left, taken] = [int(1, 12), int(2, 9)];
    return [`What is ${left + taken} - ${taken}?`, left];
  },
  product({ int }) {
    const [a, b] = [int(2, 10), int(2, 10)];
    return [`What is ${a} * ${b}?`, a * b];
  },
  quotient({ int }) {
    const [quotient, divisor] = [int(2, 10), int(2, 9)];
    return [`What is ${quotient * divisor} divided by ${divisor}?`, quotient];
  },
  half({ int }) {
    const half = int(2, 40);
    return [`What is half of ${2 * half}?`, half];
  },
  square({ int }) {
    const base = int(2, 20);
    return [`What is ${base} squared?`, base ** 2];
  },
  'less-than'({ int }) {
    const [result, gap] = [int(2, 15), int(2, 6)];
    return [`What number is ${gap} less than ${result + gap}?`, result];
  },
  'missing-addend'({ int }) {
    const [known, missing] = [int(2, 10), int(2, 10)];
    return [`What must be added to ${known} to make ${known + missing}?`, missing];
  },
  'next-number'({ int }) {
    const number = int(10, 99);
    return [`What whole number comes just after ${number}?`, number + 1];
  },
};

const TWO_OPERATIONS: Generators = {
  'long-sum'({ int }) {
    const [a, b, c] = [int(100, 999), int(100, 999), int(10, 99)];
    return [`What is ${a} + ${b} + ${c}?`, a + b + c];
  },
  'below-zero'({ int }) {
    const [a, b, c] = [int(10, 50), int(60, 99), int(2, 30)];
    return [`What is ${a} - ${b} - ${c}?`, a - b - c];
  },
  'long-product'({ int }) {
    const [a, b] = [int(13, 99), int(11, 29)];
    return [`What is ${a} * ${b}?`, a * b];
  },
  precedence({ int }) {
    const [a, b, c] = [int(5, 60), int(3, 12), int(3, 12)];
    return [`What is ${a} + ${b} * ${c}?`, a + b * c];
  },
  brackets({ int }) {
    const [gap, b, c] = [int(2, 15), int(5, 40), int(3, 9)];
    return [`What is (${b + gap} - ${b}) * ${c}?`, gap * c];
  },
  remainder({ int }) {
    const divisor = int(3, 12);
    const [times, left] = [int(4, 20), int(1, divisor - 1)];
    return [`What is the remainder when ${divisor * times + left} is divided by ${divisor}?`, left];
  },
  percentage({ int }) {
    const [twentieths, unit] = [int(1, 19), int(2, 20)];
    return [`What is ${5 * twentieths}% of ${20 * unit}?`, twentieths * unit];
  },
  'fraction-of'(random) {
    const [top, bottom] = properFraction(random, 9);
    const part = random.int(3, 15);
    return [`What is ${top}/${bottom} of ${bottom * part}?`, top * part];
  },
  'decimal-sum'({ int }) {
    const [tenths, hundredths] = [int(11, 199), int(101, 999)];
    return [`What is ${tenths / 10} + ${hundredths / 100}?`, (10 * tenths + hundredths) / 100];
  },
  mean(random) {
    const mean = random.int(12, 50);
    const [a, b] = distinct(random, 2, 1, 5);
    const [x, y, z] = random.shuffled([mean + a, mean + b, mean - a - b]);
    return [`What is the mean of ${x}, ${y} and ${z}?`, mean];
  },
};

const LONG_CHAINS: Generators = {
  // The shape of the synthetic benchmark in "Finding the Sweet Spot" (arXiv 2510.20653).
  'six-terms'(random) {
    const [a, b, c, d, e, f] = distinct(random, 6, 2, 49);
    return [`What is ${a} + ${b} * ${c} + ${d} - ${e} * ${f}?`, a + b * c + d - e * f];
  },
  'nested-brackets'({ int }) {
    const [a, b, c, d, e] = [int(50, 200), int(2, 9), int(10, 30), int(10, 20), int(2, 9)];
    return [`What is ${a} - ${b} * (${c} - (${d} - ${e}))?`, a - b * (c - d + e)];
  },
  'signed-products'(random) {
    const [a, b, c, d] = distinct(random, 4, 2, 19);
    return [`What is (-${a}) * ${b} - (-${c}) * (-${d})?`, -a * b - c * d];
  },
  powers({ int }) {
    const [a, b, root] = [int(3, 9), int(11, 25), int(6, 20)];
    return [`What is ${a}^3 - ${b}^2 + sqrt(${root ** 2})?`, a ** 3 - b ** 2 + root];
  },
  'fraction-sum'(random) {
    const [[a, b], [c, d]] = [properFraction(random, 12), properFraction(random, 12)];
    return [`What is ${a}/${b} + ${c}/${d}, as a fraction?`, fraction(a * d + c * b, b * d)];
  },
  'fraction-quotient'(random) {
    const [[a, b], [c, d]] = [properFraction(random, 12), properFraction(random, 12)];
    return [`What is (${a}/${b}) / (${c}/${d}), as a fraction?`, fraction(a * d, b * c)];
  },
  'decimal-product'({ int }) {
    const [a, b, c] = [int(21, 99), int(21, 99), int(11, 39)];
    return [`What is ${a / 10} * ${b / 10} - ${c / 10}?`, (a * b - 10 * c) / 100];
  },
  'percentage-changes'({ int }) {
    const [hundreds, up, down] = [int(2, 30), int(1, 6), int(1, 6)];
    return [
      `What is the result when ${100 * hundreds} is increased by ${10 * up}% and then decreased by ${10 * down}%?`,
      hundreds * (10 + up) * (10 - down),
    ];
  },
  'common-multiple'(random) {
    const shared = random.int(2, 8);
    const [a, b] = distinct(random, 2, 3, 12).map((factor) => factor * shared);
    return [`What is the least common multiple of ${a} and ${b}?`, (a * b) / gcd(a, b)];
  },
  series({ int }) {
    const [first, count] = [int(3, 40), int(8, 30)];
    const last = first + count - 1;
    return [
      `What is the sum of all the whole numbers from ${first} to ${last}, including both?`,
      ((first + last) * count) / 2,
    ];
  },
};

export const arithmeticTask = mathsTask(
  {
    id: 'arithmetic',
    label: 'Arithmetic',
    description: 'Sums with no story, from times tables to fractions and nested brackets.',
    scorer: 'number',
  },
  [
    ['One operation on small numbers', ONE_OPERATION],
    ['Two operations, larger numbers, decimals and percentages', TWO_OPERATIONS],
    ['Long chains, negative numbers, powers and fractions', LONG_CHAINS],
  ],
);
