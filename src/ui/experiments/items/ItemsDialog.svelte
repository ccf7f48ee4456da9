<!-- @component The items behind a number, and behind each item its traces. -->
<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import { tick } from 'svelte';
  import { attemptsOf, type Attempt } from '../../../lab/experiment/summary.ts';
  import { findScorer } from '../../../lab/scorers/index.ts';
  import { formatCount } from '../../format.ts';
  import Modal from '../../parts/Modal.svelte';
  import Fields from '../parts/Fields.svelte';
  import Labelled from '../parts/Labelled.svelte';
  import Note from '../parts/Note.svelte';
  import Pager from '../parts/Pager.svelte';
  import Select from '../parts/Select.svelte';
  import type { Findings } from '../results/findings.ts';
  import ItemList from './ItemList.svelte';
  import ItemTrace from './ItemTrace.svelte';
  import { filtersFor, ordersFor, select, type Selection } from './selection.ts';

  let {
    findings,
    opened,
    onClose,
  }: { findings: Findings; opened: Selection; onClose: () => void } = $props();

  const PAGE = 10;

  let selection = $derived(opened);
  let search = $state('');
  let start = $state(0);
  /** An index into `shown`, while an item is open. */
  let position = $state<number | null>(null);
  let root: HTMLElement;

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
    start = 0;
  }

  function askedOf({ item }: Attempt): string {
    return findScorer(experiment.scorer).prompt(item, experiment.databases).at(-1)!.content;
  }

  async function open(attempt: Attempt): Promise<void> {
    position = shown.indexOf(attempt);
    tracedArm = arm.armIndex;
    await tick();
    root.querySelector('button')!.focus();
  }

  async function backToList(index: number): Promise<void> {
    [position, start] = [null, index - (index % PAGE)];
    await tick();
    root.querySelectorAll<HTMLElement>('li button')[index % PAGE].focus();
  }
</script>

<Modal title={position === null ? 'Items' : `Item ${shown[position].item.id}`} {onClose}>
  <div class="items" bind:this={root}>
    {#if position === null}
      <Fields least="9rem">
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
        <Labelled label="Search">
          {#snippet children(control)}
            <input {...control} type="search" bind:value={search} oninput={() => (start = 0)} />
          {/snippet}
        </Labelled>
      </Fields>
      {#if shown.length === 0}
        <Note>There is no such item.</Note>
      {:else}
        <Pager unit="page" {start} size={PAGE} count={shown.length} onMove={(to) => (start = to)} />
        <ItemList
          attempts={shown.slice(start, start + PAGE)}
          figureOf={order && ((attempt) => order.format(order.figure(attempt)))}
          onOpen={open}
        />
      {/if}
    {:else}
      {const attempt = $derived(shown[position])}
      <div class="bar">
        <button class="button quiet small" onclick={() => backToList(position!)}>
          <ArrowLeft size={14} /> Back to the list
        </button>
        <Pager
          unit="item"
          start={position}
          size={1}
          count={shown.length}
          onMove={(to) => (position = to)}
        />
      </div>
      <ItemTrace
        {attempt}
        arms={experiment.arms}
        asked={askedOf(attempt)}
        bind:armIndex={tracedArm}
      />
    {/if}
  </div>
</Modal>

<style>
  /* Room for a draft beside its revision, and a size that stays put as the content changes. */
  :global(.modal):has(.items) {
    width: min(66rem, 100vw - 1rem);
    height: 100%;
    max-height: min(54rem, 100dvh - 2rem);
  }

  .items {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
  }

  .bar {
    display: flex;
    justify-content: space-between;
    margin-left: -0.6rem;
  }
</style>
