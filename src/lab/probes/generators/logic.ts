import { listOf, plural } from '../../../reflection/text/words.ts';
import { NAMES } from '../../tasks/word-problems.ts';
import { seededGenerator, type ProblemTemplate } from './generator.ts';
import { puzzleTemplate, sentences, times } from './puzzle.ts';

const SCALES = [
  { more: 'taller', less: 'shorter', most: 'tallest', least: 'shortest' },
  { more: 'older', less: 'younger', most: 'oldest', least: 'youngest' },
  { more: 'faster', less: 'slower', most: 'fastest', least: 'slowest' },
];

interface Comparison {
  who: string;
  isMore: boolean;
  than: string;
}

const ordering = puzzleTemplate<string[], Comparison>((random, size) => {
  const { more, less, most, least } = random.pick(SCALES);
  const [first, ...others] = random.shuffled(NAMES).slice(0, size + 1);
  const apply = (order: string[], { who, isMore, than }: Comparison): string[] =>
    order.toSpliced(order.indexOf(than) + (isMore ? 0 : 1), 0, who);
  // Each newcomer goes to one end, so the facts fix the whole order.
  let order = [first];
  const facts = others.map((who) => {
    const isMore = random.pick([true, false]);
    const fact = { who, isMore, than: order.at(isMore ? 0 : -1)! };
    order = apply(order, fact);
    return fact;
  });
  const restate = ({ who, isMore, than }: Comparison): string =>
    `${who} is ${isMore ? more : less} than ${than}`;
  const reversed = (fact: Comparison): Comparison => ({ ...fact, isMore: !fact.isMore });
  const [asked, place] = random.pick([
    [most, 0],
    [least, -1],
    [`second ${most}`, 1],
  ] as const);
  return {
    given: 'Work out the order of some people from comparisons.',
    input: `${sentences(facts.map(restate))} Who is the ${asked}?`,
    start: [first],
    facts,
    apply,
    restate,
    describe: (after) => `from ${most} to ${least} the order is ${after.join(', ')}`,
    misreadings: (fact) => [reversed(fact)],
    wrongInferences: (before, fact) => [apply(before, reversed(fact))],
    canOmit: false,
    answer: (state) => state.at(place)!,
    options: order,
  };
});

interface Claim {
  speaker: string;
  subject: string;
  isHonest: boolean;
}

const truthTellers = puzzleTemplate<boolean, Claim>((random, size) => {
  const people = random.shuffled(NAMES).slice(0, size + 1);
  const habit = (person: string, isHonest: boolean): string =>
    `${person} ${isHonest ? 'tells the truth' : 'lies'}`;
  const restate = ({ speaker, subject, isHonest }: Claim): string =>
    `${speaker} says that ${habit(subject, isHonest)}`;
  const start = random.pick([true, false]);
  const facts = times(size, (index) => ({
    speaker: people[index + 1],
    subject: people[index],
    isHonest: random.pick([true, false]),
  }));
  return {
    given: 'Each person always tells the truth or always lies. Answer yes or no.',
    input: `${sentences([habit(people[0], start), ...facts.map(restate)])} Does ${people[size]} tell the truth?`,
    opening: `We know that ${habit(people[0], start)}.`,
    start,
    facts,
    apply: (isHonest, claim) => claim.isHonest === isHonest,
    restate,
    describe: (isHonest, { speaker }) => habit(speaker, isHonest),
    misreadings: (claim) => [{ ...claim, isHonest: !claim.isHonest }],
    wrongInferences: (_before, _claim, after) => [!after],
    canOmit: false,
    answer: (isHonest) => (isHonest ? 'yes' : 'no'),
    options: ['yes', 'no'],
  };
});

type Connective = { word: 'not' } | { word: 'and' | 'or'; value: boolean };

const booleanExpression = puzzleTemplate<boolean, Connective>((random, size) => {
  const literal = (value: boolean): string => (value ? 'True' : 'False');
  const join = (inner: string, fact: Connective): string =>
    fact.word === 'not' ? `not ${inner}` : `${inner} ${fact.word} ${literal(fact.value)}`;
  const start = random.pick([true, false]);
  const facts = times(size, (): Connective => {
    const word = random.pick(['not', 'and', 'or'] as const);
    return word === 'not' ? { word } : { word, value: random.pick([true, false]) };
  });
  const expression = facts.reduce(
    (inner, fact, index) => join(index === 0 ? inner : `(${inner})`, fact),
    literal(start),
  );
  return {
    given: 'Work out the value of a Boolean expression. Answer True or False.',
    input: `What is the value of ${expression}?`,
    opening: 'We work from the inside out.',
    start,
    facts,
    apply(value, fact) {
      if (fact.word === 'not') return !value;
      return fact.word === 'and' ? value && fact.value : value || fact.value;
    },
    restate: (fact, before) => `We have ${join(literal(before), fact)}`,
    describe: (after) => `the value is ${literal(after)}`,
    misreadings: (fact) =>
      fact.word === 'not'
        ? []
        : [
            { ...fact, value: !fact.value },
            { ...fact, word: fact.word === 'and' ? 'or' : 'and' },
          ],
    wrongInferences: (_before, _fact, after) => [!after],
    canOmit: false,
    answer: literal,
    options: ['True', 'False'],
  };
});

const WORDS =
  'apple bread chair door fish garden house kite lemon moon nest pencil river stone tiger window'.split(
    ' ',
  );

const alphabetical = puzzleTemplate<string, string>((random, size) => {
  const words = random.shuffled(WORDS).slice(0, size + 1);
  const [start, ...facts] = words;
  return {
    given: 'Compare words in alphabetical order.',
    input: `Which of the words ${listOf(words)} comes first in the dictionary?`,
    opening: `We begin with the word ${start}.`,
    start,
    facts,
    apply: (earliest, word) => (word < earliest ? word : earliest),
    restate: (word, earliest) => `We compare ${word} with ${earliest}`,
    describe: (earliest) => `the earliest word is now ${earliest}`,
    misreadings: () => [],
    wrongInferences: (before, word, after) => [after === word ? before : word],
    canOmit: true,
    answer: (earliest) => earliest,
    options: words,
  };
});

const COLOURS = ['red', 'blue', 'green', 'yellow', 'black', 'white'];

type Swap = [one: number, other: number];

const swaps = puzzleTemplate<string[], Swap>((random, size) => {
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
    wrongInferences: (before, swap) => [
      before,
      ...misreadings(swap).map((each) => apply(before, each)),
    ],
    canOmit: true,
    answer: (balls) => balls[asked],
    options: start,
  };
});

interface Handling {
  person: string;
  turnsOver: boolean;
}

const coin = puzzleTemplate<boolean, Handling>((random, size) => {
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
    wrongInferences: (_before, _fact, after) => [!after],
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

interface Entry {
  count: number;
  noun: string;
  belongs: boolean;
}

const counting = puzzleTemplate<number, Entry>((random, size) => {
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
    misreadings: (entry) => [
      { ...entry, belongs: !entry.belongs },
      { ...entry, count: entry.count + 1 },
    ],
    wrongInferences: (_before, _entry, after) => [after + 1, after + 2],
    canOmit: true,
    answer: String,
    options: [total - 1, total + 1].map(String),
  };
});

const COMPASS = ['north', 'east', 'south', 'west'];
const TURNS = [
  { words: 'right', quarters: 1 },
  { words: 'around', quarters: 2 },
  { words: 'left', quarters: 3 },
];

/** Returns the name that is `by` places from `from` in a cycle, in either direction. */
function rotate(ring: string[], from: string, by: number): string {
  return ring.at((ring.indexOf(from) + by) % ring.length)!;
}

const navigation = puzzleTemplate<string, (typeof TURNS)[number]>((random, size) => {
  const name = random.pick(NAMES);
  const start = random.pick(COMPASS);
  const facts = times(size, () => random.pick(TURNS));
  return {
    given: 'Follow the turns. Answer north, east, south or west.',
    input: `${name} faces ${start}. ${name} turns ${facts.map(({ words }) => words).join(', then turns ')}. Which way does ${name} face now?`,
    opening: `At the start ${name} faces ${start}.`,
    start,
    facts,
    apply: (facing, { quarters }) => rotate(COMPASS, facing, quarters),
    restate: ({ words }) => `${name} turns ${words}`,
    describe: (facing) => `${name} faces ${facing}`,
    misreadings: (turn) => TURNS.filter((other) => other !== turn),
    wrongInferences: (before, _turn, after) =>
      COMPASS.filter((way) => way !== before && way !== after),
    canOmit: true,
    answer: (facing) => facing,
    options: COMPASS,
  };
});

const WEEK = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

const weekdays = puzzleTemplate<string, number>((random, size) => {
  const event = random.pick(['party', 'meeting', 'match', 'concert']);
  const start = random.pick(WEEK);
  const facts = times(size, () => random.pick([-2, -1, 1, 2, 3]));
  const shift = (days: number): string =>
    `${amount(days, 'day')} ${days < 0 ? 'earlier' : 'later'}`;
  return {
    given: 'Keep track of the day of the week.',
    input: `A ${event} is planned for ${start}. It is moved ${facts.map(shift).join(', then ')}. On which day is the ${event} now?`,
    opening: `At the start the ${event} is on ${start}.`,
    start,
    facts,
    apply: (day, days) => rotate(WEEK, day, days),
    restate: (days) => `It is moved ${shift(days)}`,
    describe: (day) => `it is on ${day}`,
    misreadings: misreadMove,
    wrongInferences: (_before, _days, after) => [-1, 1].map((by) => rotate(WEEK, after, by)),
    canOmit: true,
    answer: (day) => day,
    options: WEEK,
  };
});

const lift = puzzleTemplate<number, number>((random, size) => {
  const facts = times(size, () => random.pick([-3, -2, -1, 1, 2, 3]));
  // The lift starts high enough that no mistake takes it below ground.
  const start = facts.reduce((sum, floors) => sum + Math.abs(floors), random.int(2, 6));
  const end = facts.reduce((floor, floors) => floor + floors, start);
  const move = (floors: number): string =>
    `${floors < 0 ? 'down' : 'up'} ${amount(floors, 'floor')}`;
  return {
    given: 'Follow a lift up and down. Answer with a number.',
    input: `A lift is on floor ${start}. It goes ${facts.map(move).join(', then ')}. Which floor is it on now?`,
    opening: `At the start the lift is on floor ${start}.`,
    start,
    facts,
    apply: (floor, floors) => floor + floors,
    restate: (floors) => `It goes ${move(floors)}`,
    describe: (floor) => `it is on floor ${floor}`,
    misreadings: misreadMove,
    wrongInferences: (_before, _floors, after) => [after - 1, after + 1],
    canOmit: true,
    answer: String,
    options: [end - 1, end + 1].map(String),
  };
});

/** A misread move goes the wrong way, or one step too far. */
function misreadMove(by: number): number[] {
  return [-by, by + Math.sign(by)];
}

function amount(signed: number, unit: string): string {
  const size = Math.abs(signed);
  return plural(size, unit);
}

const PUZZLES = {
  ordering,
  'truth-tellers': truthTellers,
  'boolean-expression': booleanExpression,
  alphabetical,
  swaps,
  coin,
  counting,
  navigation,
  weekdays,
  lift,
};

function templatesOf(size: number): Record<string, ProblemTemplate> {
  return Object.fromEntries(
    Object.entries(PUZZLES).map(([name, puzzle]) => [`${name}-${size}-steps`, puzzle(size)]),
  );
}

export const logicGenerator = seededGenerator(
  {
    id: 'logic',
    label: 'Logic',
    description: 'Puzzles of ordering, tracking and truth, reasoned to a wrong conclusion.',
    protocol: 'logic',
  },
  [
    ['Two steps', templatesOf(2)],
    ['Four steps', templatesOf(4)],
    ['Six steps', templatesOf(6)],
  ],
);
