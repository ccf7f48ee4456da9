import { NAMES } from '../../../tasks/word-problems.ts';
import { listOf, sentences, setter, times } from './puzzle.ts';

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

export const ordering = setter<string[], Comparison>((random, size) => {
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
    blunders: (before, fact) => [apply(before, reversed(fact))],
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

export const truthTellers = setter<boolean, Claim>((random, size) => {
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
    blunders: (_before, _claim, after) => [!after],
    canOmit: false,
    answer: (isHonest) => (isHonest ? 'yes' : 'no'),
    options: ['yes', 'no'],
  };
});

type Connective = { word: 'not' } | { word: 'and' | 'or'; value: boolean };

export const booleanExpression = setter<boolean, Connective>((random, size) => {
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
    blunders: (_before, _fact, after) => [!after],
    canOmit: false,
    answer: literal,
    options: ['True', 'False'],
  };
});

const WORDS =
  'apple bread chair door fish garden house kite lemon moon nest pencil river stone tiger window'.split(
    ' ',
  );

export const alphabetical = setter<string, string>((random, size) => {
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
    blunders: (before, word, after) => [after === word ? before : word],
    canOmit: true,
    answer: (earliest) => earliest,
    options: words,
  };
});
