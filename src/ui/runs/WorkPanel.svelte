<!-- @component The progress of a long job, with a button to pause or resume it. -->
<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import type { Snippet } from 'svelte';
  import type { ModelSpec } from '../../engine/spec.ts';
  import { chatIsGenerating } from '../chat/state.svelte.ts';
  import Meter from '../components/Meter.svelte';
  import { formatDuration } from '../format.ts';
  import LoadProgress from '../models/LoadProgress.svelte';
  import { chatSlotWith } from '../models/slots.svelte.ts';
  import type { LiveWork } from './live-work.svelte.ts';

  interface Props {
    heading: string;
    meter: { label: string; done: number; total: number };
    note: string;
    /** Absent unless this tab is doing the work. */
    run: LiveWork | undefined;
    nameModel: (spec: ModelSpec) => string;
    /** Null if the job cannot be resumed in this tab. */
    onResume: (() => void) | null;
    /** More buttons. */
    children?: Snippet;
  }

  let { heading, meter, note, run, nameModel, onResume, children }: Props = $props();

  const loading = $derived.by(() => {
    if (run?.phase.name !== 'loading') return null;
    // When chat and the job share a load, only the one that started it receives its progress.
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

<div class="vstack surface padded numeric">
  <div class="line hstack wrap">
    <strong>{heading}</strong>
    <span class="muted text-sm">{timeLeft}</span>
    {#if onResume}
      <!-- One button serves for both actions, so that it keeps the focus. -->
      <button
        class={['button small push-end', { primary: !run }]}
        aria-disabled={run?.paused}
        onclick={() => (run ? run.pause() : onResume())}
      >
        {#if run}<Pause size={14} /> Pause{:else}<Play size={14} /> Resume{/if}
      </button>
    {/if}
    {@render children?.()}
  </div>
  <Meter {...meter} />
  {#if loading}
    {const { spec, progress, msLeft } = $derived(loading)}
    <LoadProgress name={nameModel(spec)} {progress} {msLeft} onCancel={() => run?.pause()} />
  {:else}
    <span class="muted text-sm">{note}</span>
  {/if}
</div>

<style>
  .line {
    gap: 0.25rem 0.75rem;
  }
</style>
