<!-- @component The answer that was taken from a reply, and how it was marked. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import X from '@lucide/svelte/icons/x';
  import type { Score } from '../../lab/tasks/task.ts';
  import { extractedText, markText } from '../../lab/runs/labels.ts';

  let { score }: { score: Score } = $props();

  const isPlain = $derived(
    score.correct === true || (score.correct === false && score.value === 0),
  );
</script>

<span class="mark" data-correct={score.correct}>
  {#if score.correct}<Check size={14} />{:else if score.correct === false}<X size={14} />{/if}
  <span class={isPlain ? 'visually-hidden' : 'credit'}>{markText(score)}:</span>
  <span class="truncated" dir="auto">{extractedText(score)}</span>
</span>

<style>
  .mark {
    position: relative;
    display: inline-flex;
    align-items: center;
    gap: 0.25rem;
    min-width: 0;
    max-width: 100%;
    color: var(--ink);

    > :global(svg),
    .credit {
      flex: none;
      color: var(--hue, var(--ink-soft));
    }
  }

  [data-correct='true'] {
    --hue: var(--draft);
  }

  [data-correct='false'] {
    --hue: var(--doubt);
  }
</style>
