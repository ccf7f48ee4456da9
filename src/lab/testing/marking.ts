import type { Item, Scorer, ScoringTools } from '../tasks/task.ts';

/** For scorers that read text alone, and so never touch the tools. */
export function marking(scorer: Scorer, defaults: Partial<Item> = {}) {
  const tools = { databases: [] } as unknown as ScoringTools;
  const itemOf = (item: Partial<Item>) => ({
    id: '1',
    input: '',
    target: '',
    ...defaults,
    ...item,
  });
  return {
    score: (reply: string, item: Partial<Item> = {}) => scorer.score(reply, itemOf(item), tools),
    problem: (item: Partial<Item>) => scorer.validateItem(itemOf(item), tools),
    prompt: (item: Partial<Item>) => scorer.prompt(itemOf(item), []).at(-1)?.content,
  };
}
