<!-- @component The progress of an unfinished run. -->
<script lang="ts">
  import type { RunRow } from '../../store/database.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import type { RunKind } from './kind.ts';
  import { liveRuns, start, type RunState } from './runs.svelte.ts';
  import { formatCount } from '../format.ts';
  import WorkPanel from './WorkPanel.svelte';

  let { kind, row, state }: { kind: RunKind; row: RunRow; state: RunState } = $props();

  const NOTES: Partial<Record<RunState, string>> = {
    running: 'It goes on while you use chat. Keep this tab open.',
    queued: 'It starts when the run before it ends or is paused.',
    elsewhere: 'The results fill in here too. Pause it in the tab that runs it.',
    unfinished: 'Repeat the command that began it to finish it, then open its folder again.',
  };
</script>

{#if state === 'failed'}<FaultCard message={row.fault!} />{/if}

<WorkPanel
  heading="{formatCount(row.done)} of {formatCount(row.total)} items"
  meter={{ label: 'Items done', done: row.done, total: row.total }}
  note={NOTES[state] ?? 'Every finished item is saved. Resume runs the rest.'}
  run={liveRuns.get(row.id)}
  nameModel={kind.nameModel}
  onResume={state === 'elsewhere' || state === 'unfinished' ? null : () => start(kind, row.id)}
/>
