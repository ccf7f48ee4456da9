<!-- @component The model's thinking: open while it is written, and folded once the answer begins. -->
<script lang="ts">
  import type { Trace } from '../../reflection/trace.ts';
  import { describeThinking } from './cost.ts';
  import Fold from './Fold.svelte';
  import { draftOf, stagesOf } from './stages.ts';
  import Tail from './Tail.svelte';
  import { passagesOf } from './thinking.ts';

  let { trace }: { trace: Trace } = $props();

  const thoughts = $derived(stagesOf(trace, 'think'));
  const isAlone = $derived(!draftOf(trace));
  const isLive = $derived(isAlone && !trace.outcome);
  let toggled = $state<boolean>();
  const open = $derived(toggled ?? isAlone);
</script>

{#if thoughts.length > 0}
  <div class="thinking">
    <Fold
      label={isLive ? 'Thinking…' : describeThinking(thoughts)}
      {open}
      onToggle={() => (toggled = !open)}
    />
    {#if open}
      <Tail label="Thinking" live={isLive} height="14rem">
        {#each passagesOf(thoughts) as { heading, text }, index (index)}
          {#if heading}<p class="eyebrow">{heading}</p>{/if}
          <p class="text" dir="auto">{text}</p>
        {/each}
      </Tail>
    {/if}
  </div>
{/if}

<style>
  .thinking {
    justify-self: start;
    max-width: 100%;
    border-radius: var(--radius-small);
    background: var(--panel);

    &:has(:global([aria-expanded='true'])) {
      justify-self: stretch;
      padding: 0.2rem 0.3rem;
      border-radius: var(--radius);
    }
  }

  p {
    margin: 0 0.6rem;
  }

  .text {
    margin-bottom: 0.5rem;
    color: var(--ink-soft);
    font: 0.9375rem/1.55 var(--serif);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
