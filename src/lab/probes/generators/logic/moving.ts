import { NAMES } from '../../../tasks/word-problems.ts';
import { setter, times } from './puzzle.ts';

const COMPASS = ['north', 'east', 'south', 'west'];
const TURNS = [
  { words: 'right', quarters: 1 },
  { words: 'around', quarters: 2 },
  { words: 'left', quarters: 3 },
];

/** The name that lies so far round a ring, either way. */
function round(ring: string[], from: string, by: number): string {
  return ring.at((ring.indexOf(from) + by) % ring.length)!;
}

export const navigation = setter<string, (typeof TURNS)[number]>((random, size) => {
  const name = random.pick(NAMES);
  const start = random.pick(COMPASS);
  const facts = times(size, () => random.pick(TURNS));
  return {
    given: 'Follow the turns. Answer north, east, south or west.',
    input: `${name} faces ${start}. ${name} turns ${facts.map(({ words }) => words).join(', then turns ')}. Which way does ${name} face now?`,
    opening: `At the start ${name} faces ${start}.`,
    start,
    facts,
    apply: (facing, { quarters }) => round(COMPASS, facing, quarters),
    restate: ({ words }) => `${name} turns ${words}`,
    describe: (facing) => `${name} faces ${facing}`,
    misreadings: (turn) => TURNS.filter((other) => other !== turn),
    blunders: (before, _turn, after) => COMPASS.filter((way) => way !== before && way !== after),
    canOmit: true,
    answer: (facing) => facing,
    options: COMPASS,
  };
});

const WEEK = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

export const weekdays = setter<string, number>((random, size) => {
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
    apply: (day, days) => round(WEEK, day, days),
    restate: (days) => `It is moved ${shift(days)}`,
    describe: (day) => `it is on ${day}`,
    misreadings: misreadMove,
    blunders: (_before, _days, after) => [-1, 1].map((by) => round(WEEK, after, by)),
    canOmit: true,
    answer: (day) => day,
    options: WEEK,
  };
});

export const lift = setter<number, number>((random, size) => {
  const facts = times(size, () => random.pick([-3, -2, -1, 1, 2, 3]));
  // High enough that no mistake takes the lift below ground.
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
    blunders: (_before, _floors, after) => [after - 1, after + 1],
    canOmit: true,
    answer: String,
    options: [end - 1, end + 1].map(String),
  };
});

/** The wrong way, or one too far. */
function misreadMove(by: number): number[] {
  return [-by, by + Math.sign(by)];
}

function amount(signed: number, unit: string): string {
  const size = Math.abs(signed);
  return `${size} ${unit}${size === 1 ? '' : 's'}`;
}
