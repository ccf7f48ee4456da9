import type { Questions } from '../experiments/plan.ts';
import { findScorer } from '../tasks/scorers/index.ts';
import { TASKS } from '../tasks/index.ts';
import { instructionOf, type Row } from './row.ts';

/**
 * Draws items that no row holds, from the first built-in task among the rows. Null if there are
 * none.
 */
export function unseenQuestions(rows: Row[], count: number): Questions | null {
  const source = rows.map(({ origin }) => origin).find((origin) => origin.kind === 'task');
  const task = TASKS.find(({ id }) => id === source?.task);
  if (!source || !task) return null;
  const seen = new Set(rows.map(instructionOf));
  const scorer = findScorer(task.scorer);
  const drawn = task.items({ level: source.level, seed: 0, count: count + seen.size });
  const items = drawn.items
    .filter((item) => !seen.has(instructionOf({ prompt: scorer.prompt(item, drawn.databases) })))
    .slice(0, count);
  if (items.length === 0) return null;
  return { name: `${task.id}, unseen items`, scorer: task.scorer, set: { ...drawn, items } };
}
