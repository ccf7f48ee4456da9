import type { Operation, Program, Step } from './operation.ts';
import { isTame, literal, nameFor, type Value } from './values.ts';

function define(parameter: string, body: string[]): string {
  return [`def f(${parameter}):`, ...body].join('\n    ');
}

/** One line for each operation. */
export function straight(argument: Value, ...operations: Operation[]): Program | null {
  const steps: Step[] = [];
  const body: string[] = [];
  let value = argument;
  for (const operation of operations) {
    const about = operation.code(nameFor(value));
    const result = operation.run(value);
    if (!isTame(result)) return null;
    steps.push({ about, operation });
    const isLast = steps.length === operations.length;
    body.push(isLast ? `return ${about}` : `${nameFor(result)} = ${about}`);
    value = result;
  }
  return { code: define(nameFor(argument), body), argument, steps };
}

export interface Loop<Item extends Value> {
  /** The loop's variable. */
  each: string;
  body: string[];
  pass(item: Item): Operation | Branches;
}

export interface Branches {
  holds: boolean;
  /** What is said of the item where the condition holds, and where it does not. */
  words: [string, string];
  operations: [Operation, Operation];
}

/** Changes its argument once for each of some fixed items. */
export function overConstants<Item extends Value>(
  argument: Value,
  items: Item[],
  loop: Loop<Item>,
): Program {
  const name = nameFor(argument);
  const body = [...loopLines(loop, literal(items as Value)), `return ${name}`];
  return { code: define(name, body), argument, steps: passes(items, loop) };
}

/** Builds up `result` from the items of its argument. */
export function overArgument<Item extends Value>(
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
