import { FIRST, FOURTH, SECOND, THIRD, type Story } from './story.ts';

export const MANY_STEPS: Record<string, Story> = {
  'discount-and-delivery': ({ name, int, pick }) => {
    const [price, chairs, off, delivery] = [
      20 * int(2, 6),
      int(3, 8),
      pick([10, 20, 25]),
      int(12, 35),
    ];
    return [
      `A chair costs ${price} dollars. ${name} buys ${chairs} chairs, gets ${off}% off, and pays ${delivery} dollars for delivery. How many dollars does ${name} pay in all?`,
      ['At full price the chairs cost # dollars.', price, '*', chairs],
      ['The discount is # dollars.', FIRST, '*', off / 100],
      ['With the discount the chairs cost # dollars.', FIRST, '-', SECOND],
      [`With delivery, ${name} pays # dollars.`, THIRD, '+', delivery],
    ];
  },
  overtime: ({ name, int }) => {
    const [wage, hours, extra] = [2 * int(6, 14), int(30, 40), int(3, 9)];
    return [
      `${name} earns ${wage} dollars an hour, and twice as much for each hour of overtime. One week ${name} works ${hours} normal hours and ${extra} hours of overtime. How many dollars does ${name} earn that week?`,
      ['The normal hours pay # dollars.', wage, '*', hours],
      ['An hour of overtime pays # dollars.', 'start', '*', 2],
      ['The overtime pays # dollars.', SECOND, '*', extra],
      [`That week ${name} earns # dollars.`, FIRST, '+', THIRD],
    ];
  },
  'fuel-for-a-journey': ({ int, pick }) => {
    const [fast, long, slow, short] = [10 * int(7, 11), int(2, 5), 10 * int(3, 6), int(2, 4)];
    const range = pick([5, 10]);
    return [
      `A lorry drives at ${fast} km an hour for ${long} hours, then at ${slow} km an hour for ${short} hours. It uses one litre of fuel for every ${range} km. How many litres does it use?`,
      ['The first part of the journey is # km.', fast, '*', long],
      ['The slower part of the journey is # km.', slow, '*', short],
      ['The whole journey is # km.', FIRST, '+', SECOND],
      ['The lorry uses # litres.', THIRD, '/', range],
    ];
  },
  'profit-on-a-stall': ({ name, int }) => {
    const [trays, each, unsold, price, costs] = [
      int(12, 20),
      int(6, 12),
      int(3, 8),
      int(3, 6),
      int(10, 40),
    ];
    const rent = int(5, 15);
    return [
      `${name} bakes ${trays} trays of ${each} buns and sells all but ${unsold} of the buns for ${price} dollars each. The ingredients cost ${costs} dollars and the stall costs ${rent} dollars. How many dollars of profit does ${name} make?`,
      [`${name} bakes # buns.`, trays, '*', each],
      [`${name} sells # buns.`, FIRST, '-', unsold],
      ['The buns bring in # dollars.', SECOND, '*', price],
      ['The costs come to # dollars.', costs, '+', rent],
      ['The profit is # dollars.', THIRD, '-', FOURTH],
    ];
  },
  'fraction-of-the-rest': ({ int, pick }) => {
    const [first, parts] = pick([
      ['A third', 3],
      ['A quarter', 4],
      ['A fifth', 5],
    ] as const);
    const [girls, boys] = [2 * parts * int(12, 30), 2 * parts * int(12, 30)];
    return [
      `A school has ${girls} girls and ${boys} boys. ${first} of the pupils walk to school, and half of the rest come by bus. How many pupils come by bus?`,
      ['The school has # pupils.', girls, '+', boys],
      ['Those who walk are # pupils.', FIRST, '/', parts],
      ['Those who do not walk are # pupils.', FIRST, '-', SECOND],
      ['The bus brings # pupils.', THIRD, '/', 2],
    ];
  },
  'split-the-bill': ({ int, pick }) => {
    const [people, tip] = [int(3, 6), pick([10, 20])];
    const [food, drinks] = [10 * people * int(2, 6), 10 * people * int(1, 2)];
    return [
      `At a restaurant, the food costs ${food} dollars and the drinks cost ${drinks} dollars. The ${people} diners add a tip of ${tip}% and split the total equally. How many dollars does each pay?`,
      ['The food and drinks cost # dollars.', food, '+', drinks],
      ['The tip is # dollars.', FIRST, '*', tip / 100],
      ['With the tip the total is # dollars.', FIRST, '+', SECOND],
      ['Each diner pays # dollars.', THIRD, '/', people],
    ];
  },
  'two-machines': ({ int }) => {
    const [old, modern, hours, crate] = [12 * int(2, 5), 12 * int(6, 9), int(3, 8), 2 * int(2, 3)];
    const cracked = crate * int(2, 6);
    return [
      `One machine fills ${old} bottles an hour and another fills ${modern}. Both run for ${hours} hours. Then ${cracked} cracked bottles are removed, and the rest go into crates of ${crate}. How many crates are filled?`,
      ['In an hour the machines fill # bottles.', old, '+', modern],
      ['In the whole time they fill # bottles.', FIRST, '*', hours],
      ['Without the cracked ones there are # bottles.', SECOND, '-', cracked],
      ['The bottles fill # crates.', THIRD, '/', crate],
    ];
  },
  'cost-of-instalments': ({ name, int }) => {
    const [monthly, years, deposit] = [5 * int(5, 12), int(2, 3), 50 * int(4, 9)];
    const cash = 50 * int(5, 14);
    return [
      `${name} pays ${monthly} dollars a month for ${years} years for a piano, after a deposit of ${deposit} dollars. Its cash price is ${cash} dollars. How many dollars more than the cash price does ${name} pay?`,
      ['The payments in a year come to # dollars.', monthly, '*', 12],
      ['All the payments come to # dollars.', FIRST, '*', years],
      [`With the deposit, ${name} pays # dollars.`, SECOND, '+', deposit],
      ['That is # dollars more than the cash price.', THIRD, '-', cash],
    ];
  },
};
