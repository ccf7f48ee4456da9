// A built-in data set is a list of patterns, from which items are drawn in turn.
import { createRandom, deriveSeed, type Random } from '../../engine/random.ts';
import { type Task, type Item, type ItemRequest } from './task.ts';

export type Question = Omit<Item, 'id' | 'pattern'>;

/** The fields that tell one question from another. */
type Asked = Pick<Item, 'input' | 'database' | 'language'>;
type Drawn<Q> = Q & { id: string; pattern: string };

/** One kind of question, with a generator or a written list. */
export type Pattern<Q = Question> = { name: string; level: number } & (
  { make(random: Random): Q } | { questions: readonly Q[] }
);

// A generator that repeats itself this many times in a row has nothing new left.
const MAX_REPEATS = 50;

/** Takes one question from each pattern in turn, and mixes levels, so any prefix is a fair sample. */
export function drawItems<Q extends Asked = Question>(
  patterns: readonly Pattern<Q>[],
  request: ItemRequest,
): Drawn<Q>[] {
  const { level, seed, count } = request;
  const chosen = patterns.filter((pattern) => level === null || pattern.level === level);
  const seen = new Set<string>();
  const sources = new Map(
    mixLevels(createRandom(seed).shuffled(chosen)).map((pattern) => [
      pattern.name,
      questionsOf(pattern, createRandom(deriveSeed(seed, pattern.name)), seen),
    ]),
  );
  const items: Drawn<Q>[] = [];
  for (let turn = 1; sources.size > 0 && items.length < count; turn++) {
    for (const [pattern, source] of sources) {
      const next = source.next();
      if (next.done) sources.delete(pattern);
      else items.push({ id: `${pattern}-${turn}`, pattern, ...next.value });
    }
  }
  return items.slice(0, count);
}

/** A task's `items`, for patterns that need no database. */
export function datasetOf(patterns: readonly Pattern[]): Task['items'] {
  return (request) => ({ items: drawItems(patterns, request), databases: [] });
}

function mixLevels<Q>(patterns: Pattern<Q>[]): Pattern<Q>[] {
  const taken = new Map<number, number>();
  const ranked = patterns.map((pattern) => {
    const rank = taken.get(pattern.level) ?? 0;
    taken.set(pattern.level, rank + 1);
    return { pattern, rank };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ pattern }) => pattern);
}

function* questionsOf<Q extends Asked>(
  pattern: Pattern<Q>,
  random: Random,
  seen: Set<string>,
): Generator<Q> {
  const written = 'questions' in pattern ? random.shuffled(pattern.questions) : [];
  for (let repeats = 0; repeats < MAX_REPEATS;) {
    const question = 'make' in pattern ? pattern.make(random) : written.pop();
    if (!question) return;
    const key = `${question.database}\n${question.language}\n${question.input}`;
    repeats = seen.has(key) ? repeats + 1 : 0;
    seen.add(key);
    if (repeats === 0) yield question;
  }
}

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
