<!-- @component Stands in for a reply that must first be checked. It shows none of its text. -->
<script lang="ts">
  import ShieldAlert from '@lucide/svelte/icons/shield-alert';
  import type { Trace } from '../../reflection/trace.ts';
  import Spinner from '../components/Spinner.svelte';
  import { describeCost } from '../components/trace/captions.ts';
  import { activityOf } from '../../reflection/stages.ts';

  let { trace, reason, onShow }: { trace: Trace; reason: string; onShow: () => void } = $props();
</script>

<div class="held" data-outcome={trace.outcome?.kind ?? 'running'}>
  {#if trace.outcome}
    <ShieldAlert size={18} color="var(--doubt)" />
    <p>{reason}</p>
    <button class="button small" onclick={onShow}>Show it anyway</button>
  {:else}
    <Spinner size={18} />
    <p><strong>{activityOf(trace)}…</strong> {reason}</p>
    <small>{describeCost(trace.stages)}</small>
  {/if}
</div>

<style>
  .held {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.5rem 0.65rem;
    min-height: 3.25rem;
    padding: 0.6rem 0.9rem;
    border-radius: var(--radius);
    background: var(--panel);
    color: var(--ink-soft);
    font-size: 0.875rem;
  }

  p {
    flex: 1 1 12rem;
    margin: 0;
  }

  strong {
    color: var(--ink);
    font-weight: 600;
  }

  small {
    font-variant-numeric: tabular-nums;
  }
</style>
