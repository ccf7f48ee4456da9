<!-- @component The items behind a number, and behind each item its traces. -->
<script lang="ts">
  import { attemptsOf, type Attempt } from '../../../lab/experiments/summary.ts';
  import { findScorer } from '../../../lab/tasks/scorers/index.ts';
  import { formatCount } from '../../format.ts';
  import ItemBrowser from '../../components/ItemBrowser.svelte';
  import ItemRow from '../../components/ItemRow.svelte';
  import Select from '../../components/Select.svelte';
  import type { Findings } from '../kind.ts';
  import ItemTrace from './ItemTrace.svelte';
  import Mark from '../../components/GradeMark.svelte';
  import {
    filtersFor,
    ordersFor,
    select,
    type Selection,
  } from '../../../lab/experiments/selection.ts';
  import { clipped, targetText } from '../../../lab/runs/labels.ts';

  let {
    findings,
    opened,
    onClose,
  }: { findings: Findings; opened: Selection; onClose: () => void } = $props();

  let selection = $derived(opened);
  let search = $state('');

  const { experiment, results, summary } = $derived(findings);
  const arm = $derived(summary.arms[selection.arm]);
  const attempts = $derived(attemptsOf(experiment, results, arm));
  const filters = $derived(filtersFor(arm, summary.graded));
  const filter = $derived(filters.find(({ id }) => id === selection.filter) ?? filters[0]);
  const orders = $derived(ordersFor(arm));
  const order = $derived(orders.find(({ id }) => id === selection.order));
  const shown = $derived(select(attempts, filter, order, search));
  let tracedArm = $derived(arm.armIndex);

  function change(changes: Partial<Selection>): void {
    selection = { ...selection, ...changes };
  }

  function askedOf({ item }: Attempt): string {
    return findScorer(experiment.scorer).prompt(item, experiment.databases).at(-1)!.content;
  }
</script>

<ItemBrowser entries={shown} bind:search onOpen={() => (tracedArm = arm.armIndex)} {onClose}>
  {#snippet controls()}
    <Select
      label="Arm"
      options={summary.arms.map(({ label }, index) => [index, label] as const)}
      value={selection.arm}
      onChange={(index) => change({ arm: index })}
    />
    <Select
      label="Show"
      options={filters.map(
        ({ id, label, keeps }) =>
          [id, `${label} (${formatCount(attempts.filter(keeps).length)})`] as const,
      )}
      value={filter.id}
      onChange={(id) => change({ filter: id })}
    />
    <Select
      label="Order"
      options={[['', 'As asked'], ...orders.map(({ id, label }) => [id, label] as const)]}
      value={order?.id ?? ''}
      onChange={(id) => change({ order: id })}
    />
  {/snippet}
  {#snippet row(attempt)}
    {const { item, outcome, result } = $derived(attempt)}
    <ItemRow question={item.input} figure={order?.format(order.figure(attempt))}>
      <span><i>Target</i> <span class="truncated">{clipped(targetText(item))}</span></span>
      <span><i>Draft</i> <Mark score={result.arms[0].score} /></span>
      {#if outcome !== result.arms[0]}
        <span><i>This arm</i> <Mark score={outcome.score} /></span>
      {/if}
    </ItemRow>
  {/snippet}
  {#snippet detail(attempt)}
    <ItemTrace
      {attempt}
      arms={experiment.arms}
      asked={askedOf(attempt)}
      bind:armIndex={tracedArm}
    />
  {/snippet}
</ItemBrowser>
