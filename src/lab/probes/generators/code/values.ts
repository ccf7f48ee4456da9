export type Value = number | string | number[] | string[];
export type Sequence = Exclude<Value, number>;

/** As Python writes it. No string here holds a quote or a backslash. */
export function literal(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  return typeof value === 'string' ? `'${value}'` : String(value);
}

/** The name of a variable that holds such a value. */
export function nameFor(value: Value): string {
  if (Array.isArray(value)) return typeof value[0] === 'string' ? 'words' : 'nums';
  return typeof value === 'string' ? 's' : 'x';
}

/** Where JavaScript and Python agree, and no operation fails: nothing negative, missing or empty. */
export function isTame(value: Value | undefined): value is Value {
  if (typeof value === 'number') return Number.isInteger(value) && value >= 0;
  if (Array.isArray(value)) return value.length > 0 && value.every(isTame);
  return Boolean(value);
}

export function joined(first: Sequence, second: Sequence): Sequence {
  return typeof first === 'string' ? first + second : ([...first, ...second] as Sequence);
}

export function reversed(sequence: Sequence): Sequence {
  return typeof sequence === 'string' ? [...sequence].reverse().join('') : sequence.toReversed();
}
