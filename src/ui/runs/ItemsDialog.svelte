<!-- @component The items behind a figure of an experiment or a probe, with menus and a search. -->
<script
  lang="ts"
  generics="Entry extends { item: Pick<Item, 'id' | 'input' | 'target'> }, Choices extends { filter?: string }"
>
  import { untrack, type Snippet } from 'svelte';
  import {
    findFilter,
    searchEntries,
    type ItemFilter,
    type ItemMenu,
  } from '../../lab/runs/selection.ts';
  import type { Item } from '../../lab/tasks/task.ts';
  import ItemBrowser from '../components/ItemBrowser.svelte';
  import Select from '../components/Select.svelte';
  import { formatCount } from '../format.ts';

  interface Props {
    selection: Choices;
    /** The items in display order, before the filter and the search. */
    entries: Entry[];
    filters: ItemFilter<Entry>[];
    hidesEmptyFilters?: boolean;
    /** The menus to show before and after the filter. */
    leading: ItemMenu<Choices>[];
    trailing: ItemMenu<Choices>[];
    answerOf: (entry: Entry) => string;
    row: Snippet<[Entry]>;
    detail: Snippet<[Entry]>;
    onOpen?: () => void;
    onClose: () => void;
  }

  let {
    selection = $bindable(),
    entries,
    filters,
    hidesEmptyFilters,
    leading,
    trailing,
    answerOf,
    ...browser
  }: Props = $props();

  let search = $state('');

  const filter = $derived(findFilter(filters, selection.filter));
  const filterOptions = $derived(
    filters.flatMap(({ id, label, keeps }) => {
      const count = entries.filter(keeps).length;
      const isHidden = hidesEmptyFilters && count === 0 && id !== filter.id;
      return isHidden ? [] : [[id, `${label} (${formatCount(count)})`] as const];
    }),
  );
  // Only the user's choices rebuild the list, so it does not shift when a result or label arrives.
  const shown = $derived.by(() => {
    void [selection, search];
    return untrack(() => searchEntries(entries.filter(filter.keeps), search, answerOf));
  });
</script>

{#snippet menu({ field, label, options }: ItemMenu<Choices>, value: unknown)}
  <Select
    {label}
    {options}
    {value}
    onChange={(next) => (selection = { ...selection, [field]: next })}
  />
{/snippet}

<ItemBrowser entries={shown} bind:search {...browser}>
  {#snippet controls()}
    {#each leading as each (each.field)}{@render menu(each, selection[each.field])}{/each}
    {@render menu({ field: 'filter', label: 'Show', options: filterOptions }, filter.id)}
    {#each trailing as each (each.field)}{@render menu(each, selection[each.field] ?? '')}{/each}
  {/snippet}
</ItemBrowser>
