import type { Random } from '../../../engine/random.ts';
import { drawItems } from '../../tasks/patterns.ts';
import type { ItemRequest } from '../../tasks/task.ts';
import type { Problem, ProtocolId } from '../problem.ts';

export interface Generator {
  id: string;
  label: string;
  description: string;
  protocol: ProtocolId;
  /** A description of each level, the easiest first. */
  levels: string[];
  /**
   * Returns distinct problems, spread evenly over the patterns. Each has a right chain, and a wrong
   * one for every kind and place of mistake that it allows. A smaller count gives a prefix of a
   * larger one.
   */
  problems(request: ItemRequest): Problem[];
}

export type ProblemBody = Omit<Problem, 'id' | 'pattern'>;

/** A template returns null to reject an unfair draw, and is then called again. */
export type ProblemTemplate = (random: Random) => ProblemBody | null;

/**
 * Builds a generator from its levels, each with a description and its templates by pattern name.
 */
export function seededGenerator(
  about: Omit<Generator, 'levels' | 'problems'>,
  levels: [description: string, templates: Record<string, ProblemTemplate>][],
): Generator {
  const patterns = levels.flatMap(([, templates], index) =>
    Object.entries(templates).map(([name, template]) => ({
      name,
      level: index + 1,
      make(random: Random): ProblemBody {
        let problem = template(random);
        while (!problem) problem = template(random);
        return problem;
      },
    })),
  );
  return {
    ...about,
    levels: levels.map(([description]) => description),
    problems: (request) => drawItems<ProblemBody>(patterns, request),
  };
}
