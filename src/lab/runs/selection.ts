import type { Item } from '../tasks/task.ts';
import { targetText } from './labels.ts';
import type { RunResult } from './run.ts';

/** One measure in a table of figures. */
export interface Column<Row, Opens> {
  heading: string;
  help: string;
  /** Null where the measure does not apply to the row. */
  figure(row: Row): string | null;
  interval?(row: Row): string;
  /** The items that its numbers open. */
  opens: Opens;
}

/** The given columns if they apply, for spreading into a list of columns. */
export function where<T>(applies: boolean, ...entries: T[]): T[] {
  return applies ? entries : [];
}

/** An item with one model's result. */
export interface ItemEntry<PlanItem, Result> {
  item: PlanItem;
  result: Result;
}

/** One choice in the "Show" menu of the items dialog. */
export interface ItemFilter<Entry> {
  id: string;
  label: string;
  keeps(entry: Entry): boolean;
}

/** A menu of the items dialog, which sets one field of its selection. */
export interface ItemMenu<Choices> {
  field: keyof Choices;
  label: string;
  options: (readonly [value: unknown, label: string])[];
}

/** One model's finished items, in plan order, so no figure depends on which finished first. */
export function entriesOf<PlanItem extends { id: string }, Result extends RunResult>(
  items: PlanItem[],
  results: Result[],
  model: number,
): ItemEntry<PlanItem, Result>[] {
  const byItem = new Map(
    results.filter((result) => result.model === model).map((result) => [result.itemId, result]),
  );
  return items.flatMap((item) => {
    const result = byItem.get(item.id);
    return result ? [{ item, result }] : [];
  });
}

/** Falls back to the first filter, which keeps every item. */
export function findFilter<Filter extends { id: string }>(filters: Filter[], id?: string): Filter {
  return filters.find((filter) => filter.id === id) ?? filters[0];
}

/** The entries whose question, target or answer contains the search text, in any case. */
export function searchEntries<Entry extends { item: Pick<Item, 'input' | 'target'> }>(
  entries: Entry[],
  search: string,
  answerOf: (entry: Entry) => string,
): Entry[] {
  const query = search.trim().toLowerCase();
  if (!query) return entries;
  return entries.filter((entry) =>
    [entry.item.input, targetText(entry.item), answerOf(entry)].some((text) =>
      text.toLowerCase().includes(query),
    ),
  );
}
