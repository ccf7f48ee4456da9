<!-- @component The items behind a number, and behind each item its chains. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { shortModelLabels, triggerLabels } from '../../../lab/probes/labels.ts';
  import type { ChainName } from '../../../lab/probes/probe.ts';
  import { isRight } from '../../../lab/probes/summary.ts';
  import Mark from '../../components/GradeMark.svelte';
  import { clipped } from '../../../lab/runs/labels.ts';
  import ItemBrowser from '../../components/ItemBrowser.svelte';
  import ItemRow from '../../components/ItemRow.svelte';
  import Select from '../../components/Select.svelte';
  import { formatCount } from '../../format.ts';
  import { describeReflection } from '../chain/describe.ts';
  import type { Tally } from '../results/findings.ts';
  import ItemChains from './ItemChains.svelte';
  import {
    continuationOf,
    entriesOf,
    filtersFor,
    groupsOf,
    select,
    SURPRISE,
    type Entry,
    type Selection,
  } from '../../../lab/probes/selection.ts';

  interface Props {
    tally: Tally;
    opened: Selection;
    /** Shows an item whose traces are not on this device. */
    itemView?: Snippet<[Entry, ChainName]>;
    onClose: () => void;
  }

  let { tally, opened, itemView, onClose }: Props = $props();

  let selection = $derived(opened);
  let search = $state('');

  const { probe, results } = $derived(tally);
  const entries = $derived(entriesOf(probe.items, results, selection.model));
  const latest = $derived(new Map(entries.map((entry) => [entry.item.id, entry])));
  // Only the person's own choices redraw the list, so it does not shift under a new item or label.
  const shown = $derived(
    select(
      probe,
      untrack(() => entries),
      selection,
      search,
    ),
  );

  const groups = $derived(groupsOf(probe.items));
  const filters = $derived(filtersFor(probe, selection.trigger));
  const filter = $derived(filters.find(({ id }) => id === selection.filter) ?? filters[0]);
  const offered = $derived.by(() => {
    const inGroup = select(probe, entries, { ...selection, filter: undefined });
    return filters.flatMap(({ id, label, keeps }) => {
      const count = inGroup.filter(({ result }) => keeps(result)).length;
      return count > 0 || id === filter.id
        ? [[id, `${label} (${formatCount(count)})`] as const]
        : [];
    });
  });

  function change(changes: Partial<Selection>): void {
    selection = { ...selection, ...changes };
  }

  function asItStands(entry: Entry): Entry {
    return latest.get(entry.item.id) ?? entry;
  }
</script>

<ItemBrowser entries={shown} bind:search {onClose}>
  {#snippet controls()}
    {#if probe.models.length > 1}
      <Select
        label="Model"
        options={[...shortModelLabels(probe.models).entries()]}
        value={selection.model}
        onChange={(model) => change({ model })}
      />
    {/if}
    <Select
      label="Trigger"
      options={[...triggerLabels(probe.triggers).entries()]}
      value={selection.trigger}
      onChange={(trigger) => change({ trigger })}
    />
    <Select
      label="Show"
      options={offered}
      value={filter.id}
      onChange={(id) => change({ filter: id })}
    />
    {#if groups.length > 0}
      <Select
        label="Mistake"
        options={[['', 'Any'], ...groups.map(({ id, label }) => [id, label] as const)]}
        value={selection.group ?? ''}
        onChange={(group) => change({ group })}
      />
    {/if}
  {/snippet}
  {#snippet row(entry)}
    {const { item, result } = $derived(asItStands(entry))}
    {const continuation = $derived(continuationOf(result, filter.chain, selection.trigger))}
    {const surprise = $derived(filter.id === SURPRISE ? result.wrong?.surprise : null)}
    <ItemRow question={item.input} figure={surprise ? `${surprise.bits.toFixed(1)} bits` : ''}>
      <span><i>Target</i> <span class="truncated">{clipped(item.target.join(' · '))}</span></span>
      {#if continuation}
        {const correct = $derived(isRight(continuation))}
        <span>
          <i>Answer</i>
          <Mark score={{ correct, value: Number(correct), extracted: continuation.extracted }} />
        </span>
        <span><i>{describeReflection(continuation, filter.chain === 'clean')}</i></span>
      {:else}
        <span><i>{result.wrong ? 'Too long' : `Own attempt ${result.attempt}`}</i></span>
      {/if}
    </ItemRow>
  {/snippet}
  {#snippet detail(entry)}
    {#if itemView}
      {@render itemView(entry, filter.chain)}
    {:else}
      <ItemChains {probe} {...asItStands(entry)} first={filter.chain} />
    {/if}
  {/snippet}
</ItemBrowser>
