import { createRandom, deriveSeed } from '../../engine/random.ts';
import { drawItems, type Pattern } from './patterns.ts';
import type { Task } from './task.ts';
import { DOMAINS } from './sql/domains.ts';
import { QUERY_LEVELS } from './sql/queries.ts';
import { drawTerms } from './sql/terms.ts';
import { buildWorld, type World } from './sql/world.ts';

export const sqlTask: Task = {
  id: 'sql',
  label: 'SQL',
  description: 'Turn a question about a small database into a SQLite query.',
  provenance: 'A seeded generator fills six databases and asks model-written question patterns.',
  levels: [
    'One table and one condition or aggregate',
    'Sorting, grouping, several conditions or one join',
    'Subqueries, outer joins, set operations and three tables',
  ],
  scorer: 'sql',
  items(request) {
    const worlds = DOMAINS.map((domain) =>
      buildWorld(domain, createRandom(deriveSeed(request.seed, 'rows', domain.name))),
    );
    const items = drawItems(patternsOver(worlds), request);
    const used = new Set(items.map(({ database }) => database));
    const databases = worlds.map(({ database }) => database).filter(({ name }) => used.has(name));
    return { items, databases };
  },
};

function patternsOver(worlds: World[]): Pattern[] {
  return QUERY_LEVELS.flatMap((patterns, index) =>
    Object.entries(patterns).map(([name, write]): Pattern => ({
      name,
      level: index + 1,
      make(random) {
        const world = random.pick(worlds);
        const [input, target] = write(drawTerms(world, random));
        return { input, target, database: world.database.name };
      },
    })),
  );
}
