import type { Pattern, Question } from './patterns.ts';

type WrittenPattern<Q> = Pattern<Q> & { questions: Q[] };

/**
 * Reads a written set, one text for each level. A text holds blocks with a blank line between
 * them: a `# name` line for the pattern, then its rows, whose cells are divided by ` | `.
 */
export function writtenPatterns<Q = Question>(
  levels: readonly string[],
  questionsOf: (cells: string[], row: number) => Q[],
): WrittenPattern<Q>[] {
  return levels.flatMap((text, index) =>
    text
      .trim()
      .split('\n\n')
      .map((block) => {
        const [heading, ...rows] = block.split('\n');
        return {
          name: heading.slice('# '.length),
          level: index + 1,
          questions: rows.flatMap((row, place) => questionsOf(row.split(' | '), place)),
        };
      }),
  );
}
