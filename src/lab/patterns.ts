import { createRandom, deriveSeed, type Random } from '../reflection/random.ts';
import type { Item, ItemRequest } from './task.ts';

export type Question = Omit<Item, 'id' | 'pattern'>;

/** One real kind of question: a generator, or a written list. */
export type Pattern = { name: string; level: number } & (
  { make(random: Random): Question } | { questions: readonly Question[] }
);

// A generator that repeats itself this many times in a row has nothing new left.
const MOST_REPEATS = 50;

/** Takes one question from each pattern in turn, and mixes the levels, so any start is a fair sample. */
export function drawItems(patterns: readonly Pattern[], request: ItemRequest): Item[] {
  const { level, seed, count } = request;
  const chosen = patterns.filter((pattern) => level === null || pattern.level === level);
  const seen = new Set<string>();
  const sources = new Map(
    mixLevels(createRandom(seed).shuffled(chosen)).map((pattern) => [
      pattern.name,
      questionsOf(pattern, createRandom(deriveSeed(seed, pattern.name)), seen),
    ]),
  );
  const items: Item[] = [];
  for (let turn = 1; sources.size > 0 && items.length < count; turn++) {
    for (const [pattern, source] of sources) {
      const next = source.next();
      if (next.done) sources.delete(pattern);
      else items.push({ id: `${pattern}-${turn}`, pattern, ...next.value });
    }
  }
  return items.slice(0, count);
}

function mixLevels(patterns: Pattern[]): Pattern[] {
  const taken = new Map<number, number>();
  const ranked = patterns.map((pattern) => {
    const rank = taken.get(pattern.level) ?? 0;
    taken.set(pattern.level, rank + 1);
    return { pattern, rank };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ pattern }) => pattern);
}

function* questionsOf(pattern: Pattern, random: Random, seen: Set<string>): Generator<Question> {
  const written = 'questions' in pattern ? random.shuffled(pattern.questions) : [];
  for (let repeats = 0; repeats < MOST_REPEATS;) {
    const question = 'make' in pattern ? pattern.make(random) : written.pop();
    if (!question) return;
    const key = `${question.database}\n${question.language}\n${question.input}`;
    repeats = seen.has(key) ? repeats + 1 : 0;
    seen.add(key);
    if (repeats === 0) yield question;
  }
}
