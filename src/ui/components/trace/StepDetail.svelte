<!-- @component One step of a search in full, with what the checks and the critic made of it. -->
<script lang="ts">
  import { fullText, type Stage, type Trace } from '../../../reflection/trace.ts';
  import ReplayButton from '../replay/ReplayButton.svelte';
  import StageName from './StageName.svelte';
  import { isAdopted } from '../../../reflection/stages.ts';

  let { stage, trace }: { stage: Stage; trace: Trace } = $props();

  const opinions = $derived(trace.stages.filter(({ parentId }) => parentId === stage.id));
</script>

<div role="group" aria-label="Selected step" aria-live={trace.outcome ? 'polite' : 'off'}>
  <StageName {stage} {trace} />
  {#if stage.value !== undefined}<small>scored {stage.value.toFixed(2)}</small>{/if}
  {#if isAdopted(stage)}<small>· from the draft</small>{/if}
  <p class="text" dir="auto">
    {fullText(stage).trim() || (stage.endReason ? 'The model ended its answer here.' : '')}
  </p>
  {#each opinions as { id, stage: kind, text } (id)}
    {#if kind === 'check'}
      <p class="faulty">{text}</p>
    {:else if kind === 'rate' && text.trim()}
      <p>Asked if it is right so far, the critic said “{text.trim()}”.</p>
    {/if}
  {/each}
  <span><ReplayButton {stage} {trace} /></span>
</div>

<style>
  div {
    padding: 0.5rem 0.75rem 0.6rem;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    background: var(--card);
    color: var(--ink-soft);
  }

  span {
    display: flex;
    margin-left: -0.45rem;
  }

  small {
    margin-left: 0.3rem;
  }

  p {
    margin: 0.2rem 0 0;
    font-size: 0.8125rem;
    overflow-wrap: anywhere;
  }

  .text {
    color: var(--ink);
    font: 0.9375rem/1.55 var(--serif);
    white-space: pre-wrap;
  }

  .faulty {
    color: var(--danger);
  }
</style>
