<script lang="ts">
  import type { Stage, Trace } from '../../../reflection/trace.ts';
  import Markdown from '../markdown/Markdown.svelte';
  import StageName from './StageName.svelte';
  import { endingOf, isCutShort } from '../../../reflection/stages.ts';

  let { stage, trace }: { stage: Stage; trace: Trace } = $props();

  const text = $derived(stage.text);
</script>

<div class="critique" aria-busy={!stage.endReason}>
  <p>
    <StageName {stage} {trace} />
    {#if isCutShort(stage)}<small>{endingOf(stage)}</small>{/if}
  </p>
  <Markdown {text} />
</div>

<style>
  .critique {
    padding: 0.6rem 0.9rem 0.7rem;
    border-radius: var(--radius);
    background: var(--panel);
    color: var(--ink-soft);
    font: 0.9375rem/1.55 var(--serif);
  }

  p {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    margin: 0 0 0.25rem;
    font-family: var(--sans);
  }
</style>
