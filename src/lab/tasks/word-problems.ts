import type { Random } from '../../engine/random.ts';
import { distinct, mathsTask, properFraction, type Generators } from './maths.ts';

export const NAMES =
  'Aisha Ben Carlos Dana Emma Farid Grace Hugo Ivy Jack Kofi Lena Mei Noah Omar Priya Rosa Sam'.split(
    ' ',
  );
const THINGS = 'apples marbles stickers pencils books shells cards stamps balloons beads'.split(
  ' ',
);

/** Draws two people and two kinds of thing. The things are plural, so a story needs two or more. */
export function drawCast(random: Random): Record<'name' | 'friend' | 'things' | 'others', string> {
  const [name, friend] = random.shuffled(NAMES);
  const [things, others] = random.shuffled(THINGS);
  return { name, friend, things, others };
}

const ONE_STEP: Generators = {
  join(random) {
    const { name, things } = drawCast(random);
    const [had, more] = distinct(random, 2, 2, 12);
    return [
      `${name} has ${had} ${things} and gets ${more} more. ` +
        `How many ${things} does ${name} have now?`,
      had + more,
    ];
  },
  'give-away'(random) {
    const { name, friend, things } = drawCast(random);
    const [left, given] = distinct(random, 2, 2, 9);
    return [
      `${name} has ${left + given} ${things} and gives ${given} of them to ${friend}. ` +
        `How many ${things} does ${name} have left?`,
      left,
    ];
  },
  'two-parts'(random) {
    const [girls, boys] = distinct(random, 2, 3, 15);
    return [
      `There are ${girls} girls and ${boys} boys in a class. ` +
        `How many children are in the class?`,
      girls + boys,
    ];
  },
  'missing-part'(random) {
    const [red, blue] = distinct(random, 2, 2, 10);
    return [
      `A bag holds ${red + blue} balls. Of these, ${red} are red and the rest are blue. ` +
        `How many balls are blue?`,
      blue,
    ];
  },
  'how-many-more'(random) {
    const { name, friend, things } = drawCast(random);
    const [fewer, gap] = distinct(random, 2, 2, 9);
    return [
      `${name} has ${fewer + gap} ${things}. ${friend} has ${fewer} ${things}. ` +
        `How many more ${things} does ${name} have than ${friend}?`,
      gap,
    ];
  },
  'older-by'(random) {
    const { name, friend } = drawCast(random);
    const [age, gap] = [random.int(5, 14), random.int(2, 6)];
    return [
      `${name} is ${age} years old. ${friend} is ${gap} years older than ${name}. ` +
        `How old is ${friend}?`,
      age + gap,
    ];
  },
  'equal-groups'(random) {
    const { things } = drawCast(random);
    const [boxes, each] = distinct(random, 2, 2, 9);
    return [
      `There are ${boxes} boxes with ${each} ${things} in each box. ` +
        `How many ${things} are there in total?`,
      boxes * each,
    ];
  },
  'fair-shares'(random) {
    const { things } = drawCast(random);
    const [children, each] = distinct(random, 2, 2, 8);
    return [
      `A teacher shares ${children * each} ${things} equally among ${children} children. ` +
        `How many ${things} does each child get?`,
      each,
    ];
  },
  'how-many-fit'(random) {
    const { name } = drawCast(random);
    const [price, tickets] = distinct(random, 2, 2, 9);
    return [
      `A ticket costs $${price}. How many tickets can ${name} buy with $${price * tickets}?`,
      tickets,
    ];
  },
  'times-as-many'(random) {
    const { name, friend, things } = drawCast(random);
    const [count, times] = [random.int(2, 10), random.int(3, 5)];
    return [
      `${name} has ${count} ${things}. ${friend} has ${times} times as many. ` +
        `How many ${things} does ${friend} have?`,
      count * times,
    ];
  },
};

const TWO_STEPS: Generators = {
  'off-and-on'(random) {
    const [start, off, on] = [random.int(25, 60), random.int(4, 19), random.int(4, 19)];
    return [
      `A bus is carrying ${start} passengers. At a stop, ${off} get off and ${on} get on. ` +
        `How many passengers are on the bus now?`,
      start - off + on,
    ];
  },
  change(random) {
    const { name } = drawCast(random);
    const [count, price] = distinct(random, 2, 2, 7);
    const paid = random.pick([50, 100]);
    return [
      `${name} buys ${count} notebooks at $${price} each and pays with a $${paid} note. ` +
        `How many dollars does ${name} get back?`,
      paid - count * price,
    ];
  },
  'unrelated-count'(random) {
    const { things, others } = drawCast(random);
    const [left, other, sold] = distinct(random, 3, 6, 45);
    return [
      `A shop has ${left + sold} ${things} and ${other} ${others}. ` +
        `It sells ${sold} of the ${things}. How many ${things} are left?`,
      left,
    ];
  },
  'unrelated-price'(random) {
    const [rows, seats, price] = distinct(random, 3, 6, 19);
    return [
      `A cinema has ${rows} rows of ${seats} seats. A ticket costs $${price}. ` +
        `How many people can sit in the cinema?`,
      rows * seats,
    ];
  },
  'unknown-start'(random) {
    const { name, things } = drawCast(random);
    const [lost, found, now] = [random.int(5, 20), random.int(2, 12), random.int(15, 40)];
    return [
      `${name} lost ${lost} ${things}, then found ${found}, and now has ${now}. ` +
        `How many ${things} did ${name} have at first?`,
      now - found + lost,
    ];
  },
  'fewer-and-total'(random) {
    const { name, friend, things } = drawCast(random);
    const [count, gap] = [random.int(15, 50), random.int(3, 12)];
    return [
      `${name} has ${count} ${things}. ${friend} has ${gap} fewer than ${name}. ` +
        `How many ${things} do they have together?`,
      2 * count - gap,
    ];
  },
  'keep-then-share'(random) {
    const { name } = drawCast(random);
    const [kept, friends, each] = distinct(random, 3, 3, 12);
    return [
      `${name} bakes ${kept + friends * each} biscuits, ` +
        `keeps ${kept} and shares the rest equally among ${friends} friends. ` +
        `How many biscuits does each friend get?`,
      each,
    ];
  },
  'unit-price'(random) {
    const [few, wanted, price] = distinct(random, 3, 2, 12);
    return [
      `If ${few} kilograms of cherries cost $${few * price}, ` +
        `how many dollars do ${wanted} kilograms cost?`,
      wanted * price,
    ];
  },
  'round-up'(random) {
    const [seats, full] = [random.int(5, 12), random.int(3, 9)];
    const people = seats * full + random.int(1, seats - 1);
    return [
      `A boat carries at most ${seats} people. ` +
        `What is the smallest number of boats that can carry ${people} people at once?`,
      full + 1,
    ];
  },
  fence(random) {
    const [width, extra] = [random.int(4, 20), random.int(2, 15)];
    return [
      `A rectangular garden is ${width + extra} metres long and ${width} metres wide. ` +
        `How many metres of fence go all the way round it?`,
      4 * width + 2 * extra,
    ];
  },
};

const dollars = (cents: number): string => `$${(cents / 100).toFixed(2)}`;

const MANY_STEPS: Generators = {
  shopping(random) {
    const { name } = drawCast(random);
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
    const { name } = drawCast(random);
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
    const { name } = drawCast(random);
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
    const { name, friend } = drawCast(random);
    const [less, more] = properFraction(random, 9);
    const part = random.int(6, 30);
    return [
      `${name} and ${friend} split $${(less + more) * part} in the ratio ${more}:${less}. ` +
        `How many more dollars does ${name} get than ${friend}?`,
      (more - less) * part,
    ];
  },
  'needed-score'(random) {
    const { name } = drawCast(random);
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

export const wordProblemsTask = mathsTask(
  {
    id: 'word-problems',
    label: 'Word problems',
    description: 'School maths stories, where the model must work out which sums to do.',
    scorer: 'number',
  },
  [
    ['One step', ONE_STEP],
    ['Two steps, or a number that does not matter', TWO_STEPS],
    ['Three or more steps, with rates, money, percentages and fractions', MANY_STEPS],
  ],
);
