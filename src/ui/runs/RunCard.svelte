<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { RunRow } from '../../store/database.ts';
  import ConfirmDelete from '../components/ConfirmDelete.svelte';
  import IconButton from '../components/IconButton.svelte';
  import Meter from '../components/Meter.svelte';
  import Note from '../components/Note.svelte';
  import { attempt } from '../notices.svelte.ts';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { describeRun, type RunKind } from './kind.ts';
  import { liveRuns, stateOf } from './runs.svelte.ts';
  import StateBadge from './StateBadge.svelte';

  let { kind, row }: { kind: RunKind; row: RunRow } = $props();

  let confirming = $state(false);

  const id = $derived(row.id);
  const status = $derived(stateOf(row));
  const wantsVerdict = $derived(!row.verdict && status !== 'running' && status !== 'elsewhere');

  $effect(() => {
    // The verdict arrives through the store. The run's own page reports any failure.
    if (wantsVerdict) kind.store.loadPlan(id).then(kind.loadSnapshot).catch(console.warn);
  });

  function remove(): void {
    confirming = false;
    liveRuns.get(id)?.work.pause();
    void attempt(`delete this ${kind.store.noun}`, kind.store.delete(id));
  }
</script>

<li class="vstack surface">
  <div class="hstack">
    <a class="truncated grow" href={hrefOf(kind.screen, id)}>{row.title}</a>
    <StateBadge state={status} />
    <div class="above">
      <IconButton icon={Trash} label="Delete {row.title}" onclick={() => (confirming = true)} />
    </div>
  </div>
  {#if status === 'failed'}
    <p>{row.fault}</p>
  {:else if row.verdict && row.done > 0}
    <p>{row.verdict}</p>
  {/if}
  {#if status !== 'finished'}<Meter label="Items done" done={row.done} total={row.total} />{/if}
  <Note>{describeRun(kind, row)}</Note>
</li>

{#if confirming}
  <ConfirmDelete
    title="Delete this {kind.store.noun}?"
    onClose={() => (confirming = false)}
    onDelete={remove}
  >
    “{row.title}” will be gone from this browser, with all its results and traces.
  </ConfirmDelete>
{/if}

<style>
  li {
    position: relative;
    padding: 0.65rem 1rem 0.85rem;

    &:hover {
      border-color: var(--line-strong);
    }
  }

  a {
    color: inherit;
    font-weight: 600;
    text-decoration: none;

    /* The whole card is the link. */
    &::after {
      content: '';
      position: absolute;
      inset: 0;
    }
  }

  .above {
    position: relative;
    margin-right: -0.45rem;
  }

  p {
    font: 1rem/1.45 var(--serif);
    overflow-wrap: anywhere;
  }
</style>
