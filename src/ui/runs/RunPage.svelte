<!-- @component One saved run: its state, and its results as they come in. -->
<script lang="ts" generics="Snapshot">
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import { untrack, type Snippet } from 'svelte';
  import { messageOf } from '../../engine/fault.ts';
  import type { RunPlan, RunResult } from '../../lab/runs/run.ts';
  import type { RunRow } from '../../store/database.ts';
  import BackLink from '../components/BackLink.svelte';
  import FaultCard from '../components/FaultCard.svelte';
  import Note from '../components/Note.svelte';
  import Page from '../components/Page.svelte';
  import { formatCount } from '../format.ts';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import { describeRun, ranOnCommandLine, type RunKind } from './kind.ts';
  import { throttle } from './throttle.ts';
  import { AGAIN } from './routes.ts';
  import { liveRuns, start, stateOf, type RunState } from './runs.svelte.ts';
  import StateBadge from './StateBadge.svelte';
  import WorkPanel from './WorkPanel.svelte';

  interface Props {
    kind: RunKind<RunPlan, RunResult, Snapshot>;
    id: string;
    /** Buttons to show beside "Run again". */
    actions: Snippet<[Snapshot]>;
    children: Snippet<[Snapshot, RunRow]>;
  }

  let { kind, id, actions, children }: Props = $props();

  const STATE_NOTES: Partial<Record<RunState, string>> = {
    running: 'It goes on while you use chat. Keep this tab open.',
    queued: 'It starts when the run before it ends or is paused.',
    elsewhere: 'The results fill in here too. Pause it in the tab that runs it.',
    unfinished: 'Repeat the command that began it to finish it, then open its folder again.',
  };

  const saved = stored(() => () => kind.store.loadRow(id));
  const row = $derived(saved.current);
  const progress = $derived(row && `${row.done}/${row.total}`);
  const edits = $derived(row?.edits);
  let plan: RunPlan | undefined;
  let snapshot = $state.raw<Snapshot | null>(null);
  let fault = $state('');

  async function refresh(): Promise<void> {
    if (!row) return;
    try {
      // A plan changes only by growing, when its folder is opened again.
      if (!plan || plan.items.length * plan.models.length !== row.total) {
        plan = await kind.store.loadPlan(id);
      }
      snapshot = await kind.loadSnapshot(plan);
      fault = '';
    } catch (error) {
      fault = `The results could not be worked out. ${messageOf(error)}`;
    }
  }

  const refreshSoon = throttle(refresh);

  $effect(() => {
    if (progress) untrack(refreshSoon);
  });

  $effect(() => {
    if (edits) untrack(() => snapshot && refresh());
  });
</script>

{#snippet progressPanel({ done, total, fault }: RunRow, state: RunState)}
  {#if state === 'failed'}<FaultCard message={fault!} />{/if}
  <WorkPanel
    heading="{formatCount(done)} of {formatCount(total)} items"
    meter={{ label: 'Items done', done, total }}
    note={STATE_NOTES[state] ?? 'Every finished item is saved. Resume runs the rest.'}
    run={liveRuns.get(id)?.work}
    nameModel={kind.nameModel}
    onResume={state === 'elsewhere' || state === 'unfinished' ? null : () => start(kind, id)}
  />
{/snippet}

<Page title={row === null ? 'Not found' : (row?.title ?? 'Results')} wide>
  <div class="vstack">
    <div class="button-row">
      <BackLink screen={kind.screen} />
      {#if row}
        <div class="button-row">
          <a class="button small" href={hrefOf(kind.screen, AGAIN + id)}>
            <RotateCw size={14} />
            {ranOnCommandLine(row) ? 'Run again in this browser' : 'Run again'}
          </a>
          {#if snapshot}{@render actions(snapshot)}{/if}
        </div>
      {/if}
    </div>
    {#if row}
      <div class="about hstack wrap">
        <span class="hstack" role="status"><StateBadge state={stateOf(row)} /></span>
        <Note>{describeRun(kind, row)}</Note>
      </div>
    {/if}
  </div>
  {#if row}
    {#if row.done < row.total}{@render progressPanel(row, stateOf(row))}{/if}
    {#if fault}<FaultCard message={fault} />{/if}
    {#if snapshot}
      {@render children(snapshot, row)}
    {:else if !fault}
      <Note>Working out the results…</Note>
    {/if}
  {:else if row === null}
    <FaultCard message="This {kind.store.noun} is not on this device. It may have been deleted." />
  {/if}
</Page>

<style>
  .about {
    gap: 0 0.75rem;
  }
</style>
