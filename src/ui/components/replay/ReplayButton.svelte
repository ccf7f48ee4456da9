<!-- @component Offers to replay a trace from one stage, where the trace is finished and stored. -->
<script lang="ts">
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import type { Stage, Trace } from '../../../reflection/trace.ts';
  import { isTraceStored } from '../../../store/traces.ts';
  import Lazy from '../Lazy.svelte';

  let { stage, trace }: { stage: Stage; trace: Trace } = $props();

  const finishedId = $derived(trace.outcome && trace.id);
  let open = $state(false);
</script>

{#await finishedId && isTraceStored(finishedId).catch(() => false) then canReplay}
  {#if canReplay}
    <button class="button quiet small" aria-haspopup="dialog" onclick={() => (open = true)}>
      <RotateCcw size={12} /> Replay from here
    </button>
  {/if}
{/await}
{#if open}<Lazy
    load={() => import('./ReplayDialog.svelte')}
    props={{ trace, from: stage, onClose: () => (open = false) }}
  />{/if}

<style>
  button.button.small {
    gap: 0.3rem;
    padding-inline: 0.45rem;
    font-size: 0.75rem;
  }
</style>
