<!-- @component The memories that a reply recalled, and those that it wrote. -->
<script lang="ts">
  import Brain from '@lucide/svelte/icons/brain';
  import type { MemoryUse } from '../../reflection/retrieval/memory.ts';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import '../components/trace/trace.css';

  let { memory }: { memory: MemoryUse } = $props();

  const describeSimilarity = (similarity: number): string =>
    similarity === 1 ? 'the same question' : `similarity ${similarity.toFixed(2)}`;
</script>

<div class="icon-line" role="group" aria-label="Memory">
  <Brain size={15} />
  <div class="grow">
    {#each memory.recalled as { id, text, question, similarity }, at (at)}
      <details>
        <summary><strong>Remembered.</strong> <bdi>{text}</bdi></summary>
        <p>
          Learned for “<bdi>{question}</bdi>” ({describeSimilarity(similarity)}).
          <a href={hrefOf('memory', id)}>Open it in Memory</a>
        </p>
      </details>
    {/each}
    {#each memory.learned ?? [] as { text }, at (at)}
      <p><strong>Memory.</strong> <bdi>{text}</bdi></p>
    {/each}
    {#if memory.obstacle}
      <p>
        <a href={hrefOf('memory')}>Memory</a> was searched only for these very words. {memory.obstacle}
      </p>
    {/if}
  </div>
</div>

<style>
  .icon-line {
    --icon-hue: var(--critique);
  }

  summary {
    list-style: none;
    cursor: pointer;

    &:hover {
      color: var(--ink);
    }
  }

  details:not([open]) summary::after {
    content: ' Why?';
    color: var(--focus);
  }

  p {
    margin: 0;
  }
</style>
