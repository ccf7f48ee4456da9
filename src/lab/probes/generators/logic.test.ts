import fc from 'fast-check';
import { expect, it } from 'vitest';
import { placeOf } from '../problem.ts';
import { logicGenerator } from './logic.ts';

const all = (text: string, pattern: RegExp) => [...text.matchAll(pattern)];
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const count = (text: string, pattern: RegExp) => all(text, pattern).length;

function* orders(people: string[]): Generator<string[]> {
  if (people.length === 0) yield [];
  for (const first of people) {
    for (const rest of orders(people.filter((other) => other !== first))) yield [first, ...rest];
  }
}

function onRing(names: string, question: string, by: number) {
  const ring = names.split(' ');
  return ring[(ring.findIndex((name) => question.includes(name)) + by + 28) % ring.length];
}

/** Each reads only the question's text. */
const SOLVERS: Record<string, (question: string) => string> = {
  ordering(question) {
    const pairs = all(question, /(\w+) is (\w+) than (\w+)/g).map(([, a, word, b]) =>
      /tall|old|fast/.test(word) ? [a, b] : [b, a],
    );
    const fitting = [...orders([...new Set(pairs.flat())])].filter((order) =>
      pairs.every(([a, b]) => order.indexOf(a) < order.indexOf(b)),
    );
    const place = /second/.test(question) ? 1 : /(tall|old|fast)est/.test(question) ? 0 : -1;
    return fitting.map((order) => order.at(place)).join();
  },
  'truth-tellers': (question) => (count(question, /lies/g) % 2 ? 'no' : 'yes'),
  'boolean-expression'(question) {
    let text = `(${question.slice('What is the value of '.length, -1)})`;
    const TRUE = /^(not False|True and True|True or \w+|\w+ or True)$/;
    while (text.includes('(')) {
      text = text.replace(/\(([^()]*)\)/, (_, inner) => (TRUE.test(inner) ? 'True' : 'False'));
    }
    return text;
  },
  alphabetical: (question) =>
    /words (.*) comes/
      .exec(question)![1]
      .split(/, | and /)
      .sort()[0],
  swaps(question) {
    let holder = /is (\w+)'s/.exec(question)![1];
    for (const [, a, b] of all(question, /(\w+) and (\w+) swap/g).reverse()) {
      holder = holder === a ? b : holder === b ? a : holder;
    }
    return new RegExp(`${holder} has the (\\w+)`).exec(question)![1];
  },
  coin: (question) => onRing('heads tails', question, count(question, /turns/g)),
  counting(question) {
    const members = {
      animals: /(\d) (?:dog|cat|goat|duck|rabbit|frog)/g,
      fruits: /(\d) (?:apple|pear|plum|banana|orange|peach)/g,
      tools: /(\d) (?:hammer|saw|drill|spanner|chisel|screwdriver)/g,
    }[/many (\w+)/.exec(question)![1]]!;
    return `${sum(all(question, members).map(([, digit]) => +digit))}`;
  },
  navigation: (question) =>
    onRing(
      'north east south west',
      question,
      count(question, /right/g) - count(question, /left/g) + 2 * count(question, /around/g),
    ),
  weekdays: (question) =>
    onRing(
      'Monday Tuesday Wednesday Thursday Friday Saturday Sunday',
      question,
      sum(all(question, /(\d) days? (\w+)/g).map(([, by, way]) => (way === 'later' ? +by : -by))),
    ),
  lift: (question) =>
    `${sum(all(question, /(floor|up|down) (\d+)/g).map(([, way, by]) => (way === 'down' ? -by : +by)))}`,
};

it('has the right answers, and chains that the published stops and scoring can take', () => {
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      for (const problem of logicGenerator.problems({ level: null, seed, count: 30 })) {
        const gold = SOLVERS[problem.pattern!.replace(/-\d-steps$/, '')](problem.input);
        expect(problem.target, problem.input).toEqual([gold]);
        for (const { text, answer } of [
          { text: problem.clean!, answer: gold },
          ...problem.wrongChains,
        ]) {
          expect(text.slice(text.indexOf('answer is'))).toBe(`answer is ${answer}.`);
          expect(text).not.toMatch(/Q|\n\n|-\d/);
        }
      }
    }),
    { seed: 1, numRuns: 6 },
  );
});

it('plants each kind of mistake at each place', () => {
  const kinds = logicGenerator
    .problems({ level: 2, seed: 1, count: 10 })
    .flatMap(({ wrongChains }) =>
      wrongChains.map(({ mistake }) => `${mistake!.kind}, ${placeOf(mistake!)}`),
    );
  const onTheWay = ['misread fact', 'faulty inference', 'omitted step'].flatMap((kind) =>
    ['first', 'middle', 'last'].map((place) => `${kind}, ${place}`),
  );
  expect(new Set(kinds)).toEqual(new Set([...onTheWay, 'wrong conclusion, last']));
});
