<!-- @component The items behind a figure of a probe, with each item's chains. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ChainName } from '../../../lab/probes/probe.ts';
  import {
    continuationOf,
    entriesIn,
    filtersFor,
    groupsOf,
    SURPRISE,
    type Entry,
    type Selection,
  } from '../../../lab/probes/selection.ts';
  import { isRight, shortModelLabels } from '../../../lab/probes/summary.ts';
  import { triggerLabels } from '../../../lab/probes/triggers.ts';
  import { clipped, targetText } from '../../../lab/runs/labels.ts';
  import { findFilter, where, type ItemMenu } from '../../../lab/runs/selection.ts';
  import type { Analysis } from '../../../store/runs/probe-findings.ts';
  import GradeMark from '../../components/GradeMark.svelte';
  import ItemRow from '../../components/ItemRow.svelte';
  import ItemsDialog from '../../runs/ItemsDialog.svelte';
  import { describeReflection } from '../chain/describe.ts';
  import ItemChains from './ItemChains.svelte';

  interface Props {
    analysis: Analysis;
    opened: Selection;
    /** Shows an item whose traces are not on this device. */
    itemView?: Snippet<[Entry, ChainName]>;
    onClose: () => void;
  }

  let { analysis, opened, itemView, onClose }: Props = $props();

  let selection = $derived(opened);

  const { probe, results } = $derived(analysis);
  const entries = $derived(entriesIn(probe, results, selection));
  const latest = $derived(new Map(entries.map((entry) => [entry.item.id, entry])));
  const filters = $derived(filtersFor(probe, selection.trigger));
  const filter = $derived(findFilter(filters, selection.filter));
  const groups = $derived(groupsOf(probe.items).map(({ id, label }) => [id, label] as const));

  /** The dialog's list is frozen, so each row looks up its item's latest result. */
  function current(entry: Entry): Entry {
    return latest.get(entry.item.id) ?? entry;
  }
</script>

<ItemsDialog
  bind:selection
  {entries}
  {filters}
  hidesEmptyFilters
  leading={[
    ...where<ItemMenu<Selection>>(probe.models.length > 1, {
      field: 'model',
      label: 'Model',
      options: [...shortModelLabels(probe.models).entries()],
    }),
    { field: 'trigger', label: 'Trigger', options: [...triggerLabels(probe.triggers).entries()] },
  ]}
  trailing={where(groups.length > 0, {
    field: 'group',
    label: 'Mistake',
    options: [['', 'Any'], ...groups],
  })}
  answerOf={({ result }) => continuationOf(result, filter.chain, selection.trigger)?.text ?? ''}
  {onClose}
>
  {#snippet row(entry)}
    {const { item, result } = $derived(current(entry))}
    {const continuation = $derived(continuationOf(result, filter.chain, selection.trigger))}
    {const surprise = $derived(filter.id === SURPRISE ? result.wrong?.surprise : null)}
    <ItemRow question={item.input} figure={surprise ? `${surprise.bits.toFixed(1)} bits` : ''}>
      <span><i>Target</i> <span class="truncated">{clipped(targetText(item))}</span></span>
      {#if continuation}
        {const correct = $derived(isRight(continuation))}
        <span>
          <i>Answer</i>
          <GradeMark
            score={{ correct, value: Number(correct), extracted: continuation.extracted }}
          />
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
      <ItemChains {probe} {...current(entry)} first={filter.chain} />
    {/if}
  {/snippet}
</ItemsDialog>
