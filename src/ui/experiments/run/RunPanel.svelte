<!-- @component How far an unfinished run has come, and the way to pause it or go on. -->
<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import type { RunRow } from '../../../store/runs.ts';
  import { chatIsGenerating } from '../../chat/runs.svelte.ts';
  import { formatCount, formatDuration } from '../../format.ts';
  import LoadProgress from '../../models/LoadProgress.svelte';
  import FaultCard from '../../parts/FaultCard.svelte';
  import Meter from '../parts/Meter.svelte';
  import { chatSlotWith } from './acquire.ts';
  import type { RunKind } from './kind.ts';
  import { liveRuns, start, type RunState } from './runs.svelte.ts';

  let { kind, row, state }: { kind: RunKind; row: RunRow; state: RunState } = $props();

  const NOTES: Partial<Record<RunState, string>> = {
    running: 'It goes on while you use chat. Keep this tab open.',
    queued: 'It starts when the run before it ends or is paused.',
    elsewhere: 'The results fill in here too. Pause it in the tab that runs it.',
    unfinished: 'Repeat the command that began it to finish it, then open its folder again.',
  };

  const run = $derived(liveRuns.get(row.id));
  const loading = $derived.by(() => {
    if (run?.phase.name !== 'loading') return null;
    // Whichever began a shared load hears of its progress.
    const chat = chatSlotWith(run.phase.spec)?.state;
    return chat?.status === 'loading' && chat.progress.phase !== 'checking' ? chat : run.phase;
  });
  const timeLeft = $derived.by(() => {
    if (run?.phase.name !== 'running') return '';
    if (chatIsGenerating()) return 'Waiting for a chat reply';
    const { msLeft } = run.phase;
    if (msLeft === null) return 'Working out the time left';
    const step = msLeft > 120_000 ? 60_000 : 5000;
    return `About ${formatDuration(Math.max(1, Math.ceil(msLeft / step)) * step)} left`;
  });
</script>

{#if state === 'failed'}<FaultCard message={row.fault!} />{/if}

<div class="panel">
  <div class="line">
    <strong>{formatCount(row.done)} of {formatCount(row.total)} items</strong>
    <span>{timeLeft}</span>
    {#if state !== 'elsewhere' && state !== 'unfinished'}
      <!-- One button for both, so that it keeps the focus. -->
      <button
        class={['button small', { primary: !run }]}
        aria-disabled={run?.paused}
        onclick={() => (run ? run.pause() : start(kind, row.id))}
      >
        {#if run}<Pause size={14} /> Pause{:else}<Play size={14} /> Resume{/if}
      </button>
    {/if}
  </div>
  <Meter label="Items done" done={row.done} total={row.total} />
  {#if loading}
    {const { spec, progress, msLeft } = $derived(loading)}
    <LoadProgress name={kind.nameModel(spec)} {progress} {msLeft} onCancel={() => run?.pause()} />
  {:else}
    <span>{NOTES[state] ?? 'Every finished item is saved. Resume runs the rest.'}</span>
  {/if}
</div>

<style>
  .panel {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
    padding: 0.8rem 1rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    font-variant-numeric: tabular-nums;
  }

  .line {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.25rem 0.75rem;
  }

  strong {
    font-weight: 600;
  }

  span {
    color: var(--ink-soft);
    font-size: 0.8125rem;
  }

  button {
    margin-left: auto;
  }
</style>
