import type { Operation } from './operation.ts';
import { joined, literal, reversed, type Sequence } from './values.ts';

/** Such as "character" or "2 items". */
function amountOf(part: Sequence): string {
  const unit = typeof part === 'string' ? 'character' : 'item';
  return part.length === 1 ? unit : `${part.length} ${unit}s`;
}

export function append(part: Sequence): Operation {
  return {
    says: `put ${literal(part)} at the end`,
    code: (subject) => `${subject} + ${literal(part)}`,
    run: (whole: Sequence) => joined(whole, part),
    mistakes: () => ({ 'wrong end': prepend(part) }),
    inverse: () => dropLast(part),
  };
}

export function prepend(part: Sequence): Operation {
  return {
    says: `put ${literal(part)} at the start`,
    code: (subject) => `${literal(part)} + ${subject}`,
    run: (whole: Sequence) => joined(part, whole),
    mistakes: () => ({ 'wrong end': append(part) }),
    inverse: () => dropFirst(part),
  };
}

/** Drops as many as `part` holds, and is undone by putting `part` there. */
export function dropFirst(part: Sequence): Operation {
  return {
    says: `drop the first ${amountOf(part)}`,
    code: (subject) => `${subject}[${part.length}:]`,
    run: (whole: Sequence) => whole.slice(part.length),
    mistakes: () => ({
      'wrong end': dropLast(part),
      'off by one': { run: (whole: Sequence) => whole.slice(part.length + 1) },
    }),
    inverse: () => prepend(part),
  };
}

export function dropLast(part: Sequence): Operation {
  return {
    says: `drop the last ${amountOf(part)}`,
    code: (subject) => `${subject}[:-${part.length}]`,
    run: (whole: Sequence) => whole.slice(0, -part.length),
    mistakes: () => ({
      'wrong end': dropFirst(part),
      'off by one': { run: (whole: Sequence) => whole.slice(0, -part.length - 1) },
    }),
    inverse: () => append(part),
  };
}

export const reverse: Operation = {
  says: 'reverse it',
  code: (subject) => `${subject}[::-1]`,
  run: reversed,
  mistakes: () => ({
    'wrong operation': {
      says: 'drop the last one',
      code: (subject) => `${subject}[:-1]`,
      run: (whole: Sequence) => whole.slice(0, -1),
    },
  }),
  inverse: () => reverse,
};

/** Counts from the end where `index` is -1. */
export function itemAt(index: number): Operation {
  const isLast = index === -1;
  return {
    says: isLast ? 'take the last one' : `take the one at index ${index}`,
    code: (subject) => `${subject}[${index}]`,
    run: (whole: Sequence) => whole.at(index),
    mistakes: () => ({
      'off by one': { run: (whole: Sequence) => whole.at(index === 0 ? 1 : index - 1) },
      'wrong end': itemAt(isLast ? 0 : -1),
    }),
  };
}

export const length: Operation = {
  says: 'take its length',
  code: (subject) => `len(${subject})`,
  run: (whole: Sequence) => whole.length,
  mistakes: () => ({ 'off by one': { run: (whole: Sequence) => whole.length - 1 } }),
};

export function repeat(times: number): Operation {
  return {
    says: `write it ${times} times`,
    code: (subject) => `${subject} * ${times}`,
    run: (text: string) => text.repeat(times),
    mistakes: () => ({ 'misread constant': repeat(times + 1) }),
  };
}

export const upper: Operation = {
  says: 'make every letter a capital',
  code: (subject) => `${subject}.upper()`,
  run: (text: string) => text.toUpperCase(),
  mistakes: () => ({
    'wrong operation': {
      says: 'make the first letter a capital',
      code: (subject) => `${subject}.capitalize()`,
      run: (text: string) => text[0].toUpperCase() + text.slice(1).toLowerCase(),
    },
  }),
};

export function replace(from: string, to: string): Operation {
  return {
    says: `change each '${from}' to '${to}'`,
    code: (subject) => `${subject}.replace('${from}', '${to}')`,
    run: (text: string) => text.replaceAll(from, to),
    mistakes: () => ({ 'wrong operation': replace(from, '') }),
    inverse: () => replace(to, from),
  };
}

export function split(at: string): Operation {
  return {
    says: `split it at each '${at}'`,
    code: (subject) => `${subject}.split('${at}')`,
    run: (text: string) => text.split(at),
    mistakes: () => ({ 'off by one': { run: (text: string) => text.split(at).slice(0, -1) } }),
    inverse: () => join(at),
  };
}

export function join(by: string): Operation {
  return {
    says: `join the words with '${by}'`,
    code: (subject) => `'${by}'.join(${subject})`,
    run: (words: string[]) => words.join(by),
    mistakes: () => ({ 'misread constant': join('') }),
    inverse: () => split(by),
  };
}
