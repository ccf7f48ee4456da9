import { distinct, type Makers } from '../maths.ts';
import { cast } from './cast.ts';

export const ONE_STEP: Makers = {
  join(random) {
    const { name, things } = cast(random);
    const [had, more] = distinct(random, 2, 2, 12);
    return [
      `${name} has ${had} ${things} and gets ${more} more. ` +
        `How many ${things} does ${name} have now?`,
      had + more,
    ];
  },
  'give-away'(random) {
    const { name, friend, things } = cast(random);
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
    const { name, friend, things } = cast(random);
    const [fewer, gap] = distinct(random, 2, 2, 9);
    return [
      `${name} has ${fewer + gap} ${things}. ${friend} has ${fewer} ${things}. ` +
        `How many more ${things} does ${name} have than ${friend}?`,
      gap,
    ];
  },
  'older-by'(random) {
    const { name, friend } = cast(random);
    const [age, gap] = [random.int(5, 14), random.int(2, 6)];
    return [
      `${name} is ${age} years old. ${friend} is ${gap} years older than ${name}. ` +
        `How old is ${friend}?`,
      age + gap,
    ];
  },
  'equal-groups'(random) {
    const { things } = cast(random);
    const [boxes, each] = distinct(random, 2, 2, 9);
    return [
      `There are ${boxes} boxes with ${each} ${things} in each box. ` +
        `How many ${things} are there in total?`,
      boxes * each,
    ];
  },
  'fair-shares'(random) {
    const { things } = cast(random);
    const [children, each] = distinct(random, 2, 2, 8);
    return [
      `A teacher shares ${children * each} ${things} equally among ${children} children. ` +
        `How many ${things} does each child get?`,
      each,
    ];
  },
  'how-many-fit'(random) {
    const { name } = cast(random);
    const [price, tickets] = distinct(random, 2, 2, 9);
    return [
      `A ticket costs $${price}. How many tickets can ${name} buy with $${price * tickets}?`,
      tickets,
    ];
  },
  'times-as-many'(random) {
    const { name, friend, things } = cast(random);
    const [count, times] = [random.int(2, 10), random.int(3, 5)];
    return [
      `${name} has ${count} ${things}. ${friend} has ${times} times as many. ` +
        `How many ${things} does ${friend} have?`,
      count * times,
    ];
  },
};
