// What the generated maths tasks share.
import type { Random } from '../../engine/random.ts';
import { datasetOf, type Pattern } from './patterns.ts';
import type { Task } from './task.ts';

/** The generators of one level, by pattern name. */
export type Generators = Record<
  string,
  (random: Random) => [question: string, answer: number | string]
>;

/** A task whose items all come from generators. */
export function mathsTask(
  about: Pick<Task, 'id' | 'label' | 'description' | 'scorer'>,
  levels: [description: string, generators: Generators][],
): Task {
  const patterns = levels.flatMap(([, generators], index) =>
    Object.entries(generators).map(([name, make]): Pattern => ({
      name,
      level: index + 1,
      make(random) {
        const [input, answer] = make(random);
        return { input, target: String(answer) };
      },
    })),
  );
  return {
    ...about,
    provenance: `A seeded generator with ${patterns.length} model-written patterns`,
    levels: levels.map(([description]) => description),
    items: datasetOf(patterns),
  };
}

/** Draws `count` different whole numbers from `min` to `max`, inclusive. */
export function distinct(random: Random, count: number, min: number, max: number): number[] {
  const numbers = new Set<number>();
  while (numbers.size < count) numbers.add(random.int(min, max));
  return [...numbers];
}

export function gcd(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : gcd(b, a % b);
}

/** Writes a fraction in lowest terms, such as "-3/4" or "2". */
export function fraction(top: number, bottom: number): string {
  const divisor = gcd(top, bottom) * Math.sign(bottom);
  return bottom === divisor ? `${top / divisor}` : `${top / divisor}/${bottom / divisor}`;
}

/** The top and bottom of a fraction between 0 and 1, in lowest terms. */
export function properFraction(random: Random, maxBottom: number): [number, number] {
  const bottom = random.int(2, maxBottom);
  const top = random.int(1, bottom - 1);
  return [top / gcd(top, bottom), bottom / gcd(top, bottom)];
}
