<script lang="ts">
  import type { RunRow } from '../../store/database.ts';
  import Meter from '../components/Meter.svelte';
  import Note from '../components/Note.svelte';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import DeleteRun from './DeleteRun.svelte';
  import { describeRun, type RunKind } from './kind.ts';
  import { stateOf } from './runs.svelte.ts';
  import StateBadge from './StateBadge.svelte';

  let { kind, row }: { kind: RunKind; row: RunRow } = $props();

  const id = $derived(row.id);
  const state = $derived(stateOf(row));
  const wantsVerdict = $derived(!row.verdict && state !== 'running' && state !== 'elsewhere');

  $effect(() => {
    // The verdict arrives through the store. The run's own page reports any failure.
    if (wantsVerdict) kind.store.loadPlan(id).then(kind.loadFindings).catch(console.warn);
  });
</script>

<li>
  <div class="top">
    <a class="truncated" href={hrefOf(kind.screen, id)}>{row.title}</a>
    <StateBadge {state} />
    <div class="above"><DeleteRun store={kind.store} {row} /></div>
  </div>
  {#if state === 'failed'}
    <p>{row.fault}</p>
  {:else if row.verdict && row.done > 0}
    <p>{row.verdict}</p>
  {/if}
  {#if state !== 'finished'}<Meter label="Items done" done={row.done} total={row.total} />{/if}
  <Note>{describeRun(kind, row)}</Note>
</li>

<style>
  li {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.45rem;
    padding: 0.65rem 1rem 0.85rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);

    &:hover {
      border-color: var(--line-strong);
    }
  }

  .top {
    display: flex;
    align-items: center;
    gap: 0.6rem;
  }

  a {
    flex: 1;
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
    margin: 0;
    font: 1rem/1.45 var(--serif);
    overflow-wrap: anywhere;
  }
</style>
