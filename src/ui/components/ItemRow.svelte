<!-- @component What a list of items shows of one. Each child is a span: a name in `i`, and its value. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { clipped } from '../../lab/runs/labels.ts';

  interface Props {
    question: string;
    /** The figure that the list is ordered by. */
    figure?: string;
    children: Snippet;
  }

  let { question, figure, children }: Props = $props();
</script>

<span class="question truncated" dir="auto">{clipped(question)}</span>
<span class="figure">{figure}</span>
<span class="answers">{@render children()}</span>

<style>
  .question {
    font-size: 0.875rem;
  }

  .figure {
    font-variant-numeric: tabular-nums;
    font-weight: 600;
  }

  .answers {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: repeat(auto-fill, minmax(max(7rem, 30%), 1fr));
    gap: 0 0.75rem;

    > :global(span) {
      display: flex;
      gap: 0.4rem;
    }
  }

  .answers :global(i) {
    flex: none;
    color: var(--ink-soft);
    font-style: normal;
  }
</style>
