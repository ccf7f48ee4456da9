import { distinct, properFraction, type Makers } from '../maths.ts';
import { cast } from './cast.ts';

const dollars = (cents: number): string => `$${(cents / 100).toFixed(2)}`;

export const MANY_STEPS: Makers = {
  shopping(random) {
    const { name } = cast(random);
    const [loaves, cartons] = distinct(random, 2, 2, 5);
    const [loaf, carton] = distinct(random, 2, 25, 70).map((fives) => 5 * fives);
    return [
      `${name} buys ${loaves} loaves at ${dollars(loaf)} each and ${cartons} cartons of milk at ${dollars(carton)} each. ` +
        `How much change does ${name} get from $50?`,
      (5000 - loaves * loaf - cartons * carton) / 100,
    ];
  },
  'discount-and-tax'(random) {
    const [price, off, tax] = [
      20 * random.int(2, 15),
      5 * random.int(2, 10),
      random.pick([5, 10, 20]),
    ];
    return [
      `A coat costs $${price}. A sale takes ${off}% off, ` +
        `and then ${tax}% tax is added to the sale price. What is the final price in dollars?`,
      (price * (100 - off) * (100 + tax)) / 10_000,
    ];
  },
  overtime(random) {
    const { name } = cast(random);
    const [rate, usual, extra] = [
      2 * random.int(6, 15),
      random.pick([30, 35, 40]),
      random.int(2, 12),
    ];
    return [
      `${name} earns $${rate} an hour for the first ${usual} hours of a week, ` +
        `and 1.5 times as much for each hour after that. ` +
        `How many dollars does ${name} earn for a week of ${usual + extra} hours?`,
      rate * usual + 1.5 * rate * extra,
    ];
  },
  'fraction-of-the-rest'(random) {
    const { name } = cast(random);
    const [[a, b], [c, d]] = [properFraction(random, 5), properFraction(random, 5)];
    const unit = random.int(8, 20);
    return [
      `A book has ${b * d * unit} pages. ` +
        `${name} reads ${a}/${b} of it on Monday and ${c}/${d} of the remaining pages on Tuesday. ` +
        `How many pages are still unread?`,
      (b - a) * (d - c) * unit,
    ];
  },
  'catching-up'(random) {
    const [lead, hours, step] = [random.int(2, 4), random.int(3, 6), random.int(6, 12)];
    return [
      `A lorry leaves a depot at ${hours * step} km/h. ` +
        `A car leaves the same depot ${lead} hours later and follows it at ${(hours + lead) * step} km/h. ` +
        `How many hours does the car drive before it catches up?`,
      hours,
    ];
  },
  'leaking-tank'(random) {
    const [leak, net, minutes, start] = [
      random.int(2, 6),
      random.int(4, 15),
      random.int(8, 30),
      10 * random.int(2, 9),
    ];
    return [
      `A tank that can hold ${start + net * minutes} litres has ${start} litres in it. ` +
        `A tap adds ${net + leak} litres a minute while a leak lets out ${leak} litres a minute. ` +
        `How many minutes does the tank take to fill?`,
      minutes,
    ];
  },
  'ratio-gap'(random) {
    const { name, friend } = cast(random);
    const [less, more] = properFraction(random, 9);
    const part = random.int(6, 30);
    return [
      `${name} and ${friend} split $${(less + more) * part} in the ratio ${more}:${less}. ` +
        `How many more dollars does ${name} get than ${friend}?`,
      (more - less) * part,
    ];
  },
  'needed-score'(random) {
    const { name } = cast(random);
    const scores = distinct(random, 3, 60, 85);
    const sum = scores[0] + scores[1] + scores[2];
    const goal = Math.ceil(sum / 3) + random.int(1, 3);
    return [
      `${name} scored ${scores[0]}, ${scores[1]} and ${scores[2]} in three tests. ` +
        `What score in the fourth test would make the average exactly ${goal}?`,
      4 * goal - sum,
    ];
  },
  'two-prices'(random) {
    const [child, extra] = [random.int(3, 8), random.int(2, 7)];
    const [adults, children] = distinct(random, 2, 8, 40);
    return [
      `A museum sells ${adults + children} tickets for $${(child + extra) * adults + child * children} in total. ` +
        `An adult ticket costs $${child + extra} and a child ticket costs $${child}. ` +
        `How many adult tickets does it sell?`,
      adults,
    ];
  },
  'chained-comparison'(random) {
    const [first, times, drop] = [random.int(12, 40), random.int(2, 4), random.int(3, 15)];
    return [
      `A farm picks ${first} baskets of plums on Monday. ` +
        `On Tuesday it picks ${times} times as many, ` +
        `and on Wednesday ${drop} fewer than on Tuesday. ` +
        `How many baskets does it pick over the three days?`,
      first + 2 * times * first - drop,
    ];
  },
  profit(random) {
    const [crates, each, cost] = [random.int(3, 9), random.int(12, 24), random.int(8, 15)];
    const [spoilt, price] = [random.int(2, 9), random.int(2, 5)];
    return [
      `A grocer buys ${crates} crates of ${each} melons for $${cost} a crate. ` +
        `The grocer throws away ${spoilt} melons and sells the rest for $${price} each. ` +
        `What is the profit in dollars?`,
      (crates * each - spoilt) * price - crates * cost,
    ];
  },
};
