<script lang="ts">
  import type { Attempt } from '../../../lab/experiment/summary.ts';
  import Mark from './Mark.svelte';
  import { clipped, targetText } from './text.ts';

  interface Props {
    attempts: Attempt[];
    /** The figure that they are ordered by. */
    figureOf?: (attempt: Attempt) => string;
    onOpen: (attempt: Attempt) => void;
  }

  let { attempts, figureOf, onOpen }: Props = $props();
</script>

<ul aria-label="Items">
  {#each attempts as attempt (attempt.item.id)}
    {const { item, outcome, result } = $derived(attempt)}
    <li>
      <button onclick={() => onOpen(attempt)}>
        <span class="question truncated" dir="auto">{clipped(item.input)}</span>
        <span class="figure">{figureOf?.(attempt)}</span>
        <span class="answers">
          <span><i>Target</i> <span class="truncated">{clipped(targetText(item))}</span></span>
          <span><i>Draft</i> <Mark score={result.arms[0].score} /></span>
          {#if outcome !== result.arms[0]}<span>
              <i>This arm</i>
              <Mark score={outcome.score} />
            </span>{/if}
        </span>
      </button>
    </li>
  {/each}
</ul>

<style>
  ul {
    margin: 0;
    padding: 0;
    overflow: clip;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    list-style: none;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 0.1rem 0.75rem;
    width: 100%;
    padding: 0.5rem 0.8rem;
    border: 0;
    background: none;
    font-size: 0.8125rem;
    text-align: start;
    outline-offset: -2px;
    cursor: pointer;

    &:hover {
      background: var(--panel);
    }
  }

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

    > span {
      display: flex;
      gap: 0.4rem;
    }
  }

  i {
    flex: none;
    color: var(--ink-soft);
    font-style: normal;
  }
</style>
