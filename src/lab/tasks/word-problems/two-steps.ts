import { distinct, type Makers } from '../maths.ts';
import { cast } from './cast.ts';

export const TWO_STEPS: Makers = {
  'off-and-on'(random) {
    const [start, off, on] = [random.int(25, 60), random.int(4, 19), random.int(4, 19)];
    return [
      `A bus is carrying ${start} passengers. At a stop, ${off} get off and ${on} get on. ` +
        `How many passengers are on the bus now?`,
      start - off + on,
    ];
  },
  change(random) {
    const { name } = cast(random);
    const [count, price] = distinct(random, 2, 2, 7);
    const paid = random.pick([50, 100]);
    return [
      `${name} buys ${count} notebooks at $${price} each and pays with a $${paid} note. ` +
        `How many dollars does ${name} get back?`,
      paid - count * price,
    ];
  },
  'unrelated-count'(random) {
    const { things, others } = cast(random);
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
    const { name, things } = cast(random);
    const [lost, found, now] = [random.int(5, 20), random.int(2, 12), random.int(15, 40)];
    return [
      `${name} lost ${lost} ${things}, then found ${found}, and now has ${now}. ` +
        `How many ${things} did ${name} have at first?`,
      now - found + lost,
    ];
  },
  'fewer-and-total'(random) {
    const { name, friend, things } = cast(random);
    const [count, gap] = [random.int(15, 50), random.int(3, 12)];
    return [
      `${name} has ${count} ${things}. ${friend} has ${gap} fewer than ${name}. ` +
        `How many ${things} do they have together?`,
      2 * count - gap,
    ];
  },
  'keep-then-share'(random) {
    const { name } = cast(random);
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
