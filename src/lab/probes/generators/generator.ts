import type { Random } from '../../../engine/random.ts';
import { drawItems } from '../../tasks/patterns.ts';
import type { ItemRequest } from '../../tasks/task.ts';
import type { Problem, ProtocolId } from '../problem.ts';

export interface Generator {
  id: string;
  label: string;
  description: string;
  protocol: ProtocolId;
  /** What each level holds, easiest first. */
  levels: string[];
  /**
   * Distinct problems, spread evenly over the patterns. Each has a clean chain, and a wrong one for
   * every kind and place of mistake that it allows. A smaller count gives the start of a larger one.
   */
  problems(request: ItemRequest): Problem[];
}

export type Draft = Omit<Problem, 'id' | 'pattern'>;

/** Null where the draw does not make a fair problem, and another is wanted. */
export type Maker = (random: Random) => Draft | null;

/** A generator from its levels, each with a description and its patterns by name. */
export function seededGenerator(
  about: Omit<Generator, 'levels' | 'problems'>,
  levels: [description: string, makers: Record<string, Maker>][],
): Generator {
  const patterns = levels.flatMap(([, makers], index) =>
    Object.entries(makers).map(([name, maker]) => ({
      name,
      level: index + 1,
      make(random: Random): Draft {
        let draft = maker(random);
        while (!draft) draft = maker(random);
        return draft;
      },
    })),
  );
  return {
    ...about,
    levels: levels.map(([description]) => description),
    problems: (request) => drawItems<Draft>(patterns, request),
  };
}
