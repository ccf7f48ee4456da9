// The templates of the generated Python functions, at three levels.
import type { Random } from '../../../engine/random.ts';
import {
  add,
  append,
  divide,
  dropFirst,
  dropLast,
  isSafeValue,
  itemAt,
  join,
  largest,
  length,
  literal,
  multiply,
  nameFor,
  prepend,
  remainder,
  repeat,
  replace,
  reverse,
  smallest,
  sort,
  split,
  subtract,
  sum,
  toEach,
  upper,
  type Operation,
  type Program,
  type Step,
  type Value,
} from './code-operations.ts';

function define(parameter: string, body: string[]): string {
  return [`def f(${parameter}):`, ...body].join('\n    ');
}

/** Builds a function with one line for each operation. */
function straightLine(argument: Value, ...operations: Operation[]): Program | null {
  const steps: Step[] = [];
  const body: string[] = [];
  let value = argument;
  for (const operation of operations) {
    const about = operation.code(nameFor(value));
    const result = operation.run(value);
    if (!isSafeValue(result)) return null;
    steps.push({ about, operation });
    const isLast = steps.length === operations.length;
    body.push(isLast ? `return ${about}` : `${nameFor(result)} = ${about}`);
    value = result;
  }
  return { code: define(nameFor(argument), body), argument, steps };
}

interface Loop<Item extends Value> {
  /** The loop's variable. */
  each: string;
  body: string[];
  pass(item: Item): Operation | Branches;
}

interface Branches {
  holds: boolean;
  /** The words that describe the item when the condition is true, and when it is false. */
  words: [string, string];
  operations: [Operation, Operation];
}

/** Builds a function that changes its argument once for each of some constant items. */
function overConstants<Item extends Value>(
  argument: Value,
  items: Item[],
  loop: Loop<Item>,
): Program {
  const name = nameFor(argument);
  const body = [...loopLines(loop, literal(items as Value)), `return ${name}`];
  return { code: define(name, body), argument, steps: passes(items, loop) };
}

/** Builds a function that accumulates `result` from the items of its argument. */
function overArgument<Item extends Value>(
  argument: Iterable<Item> & Value,
  start: Value,
  loop: Loop<Item>,
): Program {
  const name = nameFor(argument);
  const body = [`result = ${literal(start)}`, ...loopLines(loop, name), 'return result'];
  const items = Array.from<Item>(argument);
  return { code: define(name, body), argument, start, steps: passes(items, loop) };
}

function loopLines<Item extends Value>({ each, body }: Loop<Item>, over: string): string[] {
  return [`for ${each} in ${over}:`, ...body.map((line) => `    ${line}`)];
}

function passes<Item extends Value>(items: Item[], loop: Loop<Item>): Step[] {
  return items.map((item) => {
    const about = `the pass with ${loop.each} = ${literal(item)}`;
    const pass = loop.pass(item);
    if (!('holds' in pass)) return { about, operation: pass };
    const branch = (holds: boolean): Step => ({
      about: `${about}, which is ${pass.words[holds ? 0 : 1]}`,
      operation: pass.operations[holds ? 0 : 1],
    });
    return { ...branch(pass.holds), otherBranch: branch(!pass.holds) };
  });
}

export type ProgramTemplates = Record<string, (r: Random) => Program | null>;

export interface Level {
  description: string;
  /** Every step can be undone, so these serve for inputs too. */
  reversible: ProgramTemplates;
  oneWay: ProgramTemplates;
}

const WORDS = `ant bag bed bird boat book box bus cake cat cow cup desk dog duck farm fish fox frog
  game goat hand hat jam key king lamp leaf map milk moon nest owl pen pig rain red ring road rock
  sand ship snow star sun toy tree wind`.split(/\s+/);

const small = (r: Random): number => r.int(2, 9);
const factor = (r: Random): number => r.int(2, 5);
const word = (r: Random): string => r.pick(WORDS);
const words = (r: Random, count: number): string[] => r.shuffled(WORDS).slice(0, count);
const letter = (r: Random): string => r.pick([...'abdkmsxyz']);
const mark = (r: Random): string => r.pick([...'!?s']);
const nums = (r: Random, count: number): number[] =>
  r.shuffled([1, 2, 3, 4, 5, 6, 7, 8, 9]).slice(0, count);

/** Returns a word, and an operation that replaces one of its letters. */
function respelt(r: Random): [string, Operation] {
  const text = word(r);
  return [text, replace(r.pick([...text]), letter(r))];
}

function byParity(n: number, ...operations: Branches['operations']): Branches {
  return { holds: n % 2 === 0, words: ['even', 'odd'], operations };
}

function bySize(n: number, limit: number, ...operations: Branches['operations']): Branches {
  return { holds: n > limit, words: [`over ${limit}`, `not over ${limit}`], operations };
}

function ifElse(condition: string, then: string, otherwise: string): string[] {
  return [`if ${condition}:`, `    ${then}`, 'else:', `    ${otherwise}`];
}

const ONE_OR_TWO_LINES: Level = {
  description: 'One or two lines on small numbers, words and lists',
  reversible: {
    add: (r) => straightLine(small(r), add(small(r))),
    subtract: (r) => straightLine(r.int(5, 15), subtract(factor(r))),
    multiply: (r) => straightLine(small(r), multiply(factor(r))),
    'add-subtract': (r) => straightLine(small(r), add(r.int(4, 9)), subtract(r.int(1, 3))),
    'add-double': (r) => straightLine(r.int(1, 6), add(r.int(1, 5)), multiply(2)),
    'multiply-add': (r) => straightLine(factor(r), multiply(r.int(2, 3)), add(r.int(1, 5))),
    suffix: (r) => straightLine(word(r), append(mark(r))),
    prefix: (r) => straightLine(word(r), prepend(letter(r))),
    'prefix-suffix': (r) => straightLine(word(r), prepend(letter(r)), append(mark(r))),
    'replace-letter': (r) => straightLine(...respelt(r)),
    'append-item': (r) => straightLine(nums(r, 2), append([small(r)])),
    'reverse-list': (r) => straightLine(nums(r, 3), reverse),
    'append-reverse': (r) => straightLine(nums(r, 2), append([small(r)]), reverse),
  },
  oneWay: {
    capitals: (r) => straightLine(word(r), upper),
    'first-letter': (r) => straightLine(word(r), itemAt(0)),
    'length-add': (r) => straightLine(word(r), length, add(r.int(1, 5))),
    'item-at': (r) => straightLine(nums(r, 3), itemAt(r.int(0, 2))),
    sum: (r) => straightLine(nums(r, 2), sum),
    'largest-add': (r) => straightLine(nums(r, 3), largest, add(r.int(1, 5))),
    sort: (r) => straightLine(nums(r, 3), sort),
  },
};

const THREE_OR_FOUR_LINES: Level = {
  description: 'Three or four lines, with slices, methods and comprehensions',
  reversible: {
    'three-sums': (r) =>
      straightLine(r.int(5, 20), add(small(r)), multiply(factor(r)), subtract(small(r))),
    'four-sums': (r) =>
      straightLine(
        small(r),
        multiply(factor(r)),
        subtract(factor(r)),
        multiply(2),
        add(r.int(5, 20)),
      ),
    'wrap-word': (r) => straightLine(word(r), append(letter(r)), reverse, append(mark(r))),
    respell: (r) => straightLine(...respelt(r), prepend(word(r)), reverse),
    'reorder-words': (r) => straightLine(words(r, 3).join(' '), split(' '), reverse, join('-')),
    'extend-words': (r) =>
      straightLine(words(r, 2), prepend([word(r)]), join('-'), append(mark(r))),
    'scale-list': (r) =>
      straightLine(nums(r, 3), toEach(multiply(factor(r))), append([small(r)]), reverse),
    'shift-list': (r) =>
      straightLine(nums(r, 4), dropFirst([0]), toEach(add(small(r))), prepend([small(r)])),
  },
  oneWay: {
    'sort-pick': (r) => straightLine(nums(r, 5), sort, itemAt(r.int(1, 3)), multiply(factor(r))),
    'trim-sum': (r) => straightLine(nums(r, 5), dropLast([0]), sum, remainder(r.int(3, 7))),
    'smallest-share': (r) =>
      straightLine(nums(r, 4), toEach(add(r.int(10, 20))), smallest, divide(factor(r))),
    'last-word': (r) =>
      straightLine(words(r, 3).join(' '), split(' '), itemAt(-1), upper, repeat(r.int(2, 3))),
  },
};

const LOOPS: Level = {
  description: 'Loops of three to five passes, some with a condition',
  reversible: {
    'add-each': (r) =>
      overConstants(r.int(5, 30), nums(r, 4), { each: 'n', body: ['x += n'], pass: add }),
    'multiply-each': (r) =>
      overConstants(small(r), r.shuffled([2, 3, 4, 5]).slice(1), {
        each: 'n',
        body: ['x *= n'],
        pass: multiply,
      }),
    'stack-letters': (r) =>
      overConstants(word(r), [...word(r)], { each: 'c', body: ['s = c + s'], pass: prepend }),
    'add-or-subtract': (r) =>
      overConstants(r.int(15, 40), nums(r, 4), {
        each: 'n',
        body: ifElse('n % 2 == 0', 'x += n', 'x -= n'),
        pass: (n) => byParity(n, add(n), subtract(n)),
      }),
    'add-or-double': (r) =>
      overConstants(small(r), nums(r, 4), {
        each: 'n',
        body: ifElse('n > 4', 'x += n', 'x *= 2'),
        pass: (n) => bySize(n, 4, add(n), multiply(2)),
      }),
    'either-end': (r) =>
      overConstants(nums(r, 2), nums(r, 3), {
        each: 'n',
        body: ifElse('n % 2 == 0', 'nums = nums + [n]', 'nums = [n] + nums'),
        pass: (n) => byParity(n, append([n]), prepend([n])),
      }),
  },
  oneWay: {
    'running-total': (r) =>
      overArgument<number>(nums(r, 5), r.int(0, 9), {
        each: 'n',
        body: ['result += n'],
        pass: add,
      }),
    'large-ones': (r) =>
      overArgument<number>(nums(r, 5), 10, {
        each: 'n',
        body: ifElse('n > 5', 'result += n', 'result -= 1'),
        pass: (n) => bySize(n, 5, add(n), subtract(1)),
      }),
    'mask-vowels': (r) =>
      overArgument<string>(word(r), letter(r), {
        each: 'c',
        body: ifElse("c in 'aeiou'", "result += '*'", 'result += c'),
        pass: (c) => ({
          holds: 'aeiou'.includes(c),
          words: ['a vowel', 'no vowel'],
          operations: [append('*'), append(c)],
        }),
      }),
  },
};

export const LEVELS = [ONE_OR_TWO_LINES, THREE_OR_FOUR_LINES, LOOPS];
