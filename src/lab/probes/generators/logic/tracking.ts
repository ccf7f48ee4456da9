import { NAMES } from '../../../tasks/word-problems.ts';
import { listOf, sentences, setter, times } from './puzzle.ts';

const COLOURS = ['red', 'blue', 'green', 'yellow', 'black', 'white'];

type Swap = [one: number, other: number];

export const swaps = setter<string[], Swap>((random, size) => {
  const people = random.shuffled(NAMES).slice(0, size > 4 ? 4 : 3);
  const start = random.shuffled(COLOURS).slice(0, people.length);
  const seats = [...people.keys()];
  const facts = times(size, () => random.shuffled(seats).slice(0, 2) as Swap);
  const pairs = facts.map((swap) => swap.toSorted().join());
  if (pairs.some((pair, index) => pair === pairs[index - 1])) return null;
  const apply = (balls: string[], [one, other]: Swap): string[] =>
    balls.with(one, balls[other]).with(other, balls[one]);
  const restate = ([one, other]: Swap): string => `${people[one]} and ${people[other]} swap balls`;
  const describe = (balls: string[]): string =>
    listOf(people.map((person, seat) => `${person} has the ${balls[seat]} ball`));
  const misreadings = (swap: Swap): Swap[] =>
    seats.filter((seat) => !swap.includes(seat)).map((seat) => [swap[0], seat]);
  const asked = random.pick(seats);
  return {
    given: 'Keep track of who holds which ball. Answer with a colour.',
    input: `${describe(start)}. ${facts.map(restate).join('. Then ')}. What colour is ${people[asked]}'s ball at the end?`,
    start,
    facts,
    apply,
    restate,
    describe,
    misreadings,
    blunders: (before, swap) => [before, ...misreadings(swap).map((each) => apply(before, each))],
    canOmit: true,
    answer: (balls) => balls[asked],
    options: start,
  };
});

interface Handling {
  person: string;
  turnsOver: boolean;
}

export const coin = setter<boolean, Handling>((random, size) => {
  const side = (isHeads: boolean): string => (isHeads ? 'heads' : 'tails');
  const restate = ({ person, turnsOver }: Handling): string =>
    `${person} ${turnsOver ? 'turns the coin over' : 'leaves the coin alone'}`;
  const start = random.pick([true, false]);
  const facts = random
    .shuffled(NAMES)
    .slice(0, size)
    .map((person) => ({ person, turnsOver: random.pick([true, false]) }));
  return {
    given: 'Keep track of a coin on a table. Answer heads or tails.',
    input: `A coin shows ${side(start)}. ${sentences(facts.map(restate))} Which side does the coin show now?`,
    opening: `At the start the coin shows ${side(start)}.`,
    start,
    facts,
    apply: (isHeads, { turnsOver }) => isHeads !== turnsOver,
    restate,
    describe: (isHeads) => `it shows ${side(isHeads)}`,
    misreadings: (fact) => [{ ...fact, turnsOver: !fact.turnsOver }],
    blunders: (_before, _fact, after) => [!after],
    canOmit: true,
    answer: side,
    options: ['heads', 'tails'],
  };
});

const GROUPS = Object.entries({
  animals: 'dogs cats goats ducks rabbits frogs'.split(' '),
  fruits: 'apples pears plums bananas oranges peaches'.split(' '),
  tools: 'hammers saws drills spanners chisels screwdrivers'.split(' '),
});

interface Lot {
  count: number;
  noun: string;
  belongs: boolean;
}

export const counting = setter<number, Lot>((random, size) => {
  const [[group, members], [, strangers]] = random.shuffled(GROUPS);
  const nouns = random.shuffled([...members, ...strangers.slice(0, 3)]).slice(0, size);
  const facts = nouns.map((noun) => ({
    noun,
    count: random.int(2, 5),
    belongs: members.includes(noun),
  }));
  const total = facts.reduce((sum, { count, belongs }) => sum + (belongs ? count : 0), 0);
  if (total === 0) return null;
  return {
    given: 'Count the things of one kind. Answer with a number.',
    input: `I have ${listOf(facts.map(({ count, noun }) => `${count} ${noun}`))}. How many ${group} do I have?`,
    opening: 'The count starts at 0.',
    start: 0,
    facts,
    apply: (sum, { count, belongs }) => sum + (belongs ? count : 0),
    restate: ({ count, noun, belongs }) =>
      `The ${count} ${noun} are ${belongs ? '' : 'not '}${group}`,
    describe: (sum) => `the count is ${sum}`,
    misreadings: (lot) => [
      { ...lot, belongs: !lot.belongs },
      { ...lot, count: lot.count + 1 },
    ],
    blunders: (_before, _lot, after) => [after + 1, after + 2],
    canOmit: true,
    answer: String,
    options: [total - 1, total + 1].map(String),
  };
});
