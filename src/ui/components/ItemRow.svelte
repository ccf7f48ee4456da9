<!-- @component One row of a list of items. Each child is a span: a name in `i`, and its value. -->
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

<span class="truncated text-md" dir="auto">{clipped(question)}</span>
<b class="numeric">{figure}</b>
<span class="answers">{@render children()}</span>

<style>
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
