<script lang="ts">
  import type { Colour } from './highlight.ts';
  import { cut } from './ranges.ts';
  import type { Piece } from './tree.ts';

  let { pieces, colours }: { pieces: Piece[]; colours?: Colour[] } = $props();

  const starts = $derived.by(() => {
    let end = 0;
    return pieces.map(({ text }) => (end += text.length) - text.length);
  });
</script>

{#snippet content(text: string, index: number)}
  {#if colours}
    {#each cut(text, starts[index], colours) as part, at (at)}
      <span style:color={part.range?.css}>{part.text}</span>
    {/each}
  {:else}
    {text}
  {/if}
{/snippet}

{#each pieces as { text, range }, index (index)}
  {#if range}
    <span class={range.class} data-mark={range.id}>{@render content(text, index)}</span>
  {:else}
    {@render content(text, index)}
  {/if}
{/each}
