<!-- @component Text with its marks, citations and syntax colours, as spans. -->
<script lang="ts">
  import { getContext } from 'svelte';
  import type { Colour } from '../../../reflection/text/highlight.ts';
  import { cut, OPEN_PASSAGE, type Piece } from './marks.ts';
  import { reuseUnchanged } from './redraw.ts';

  type Coloured = Piece & { parts?: Piece<Colour>[] };

  let { pieces, colours }: { pieces: Piece[]; colours?: Colour[] } = $props();

  const openPassage = getContext<(passage: number) => void>(OPEN_PASSAGE);

  let previous: Coloured[] = [];
  const shown = $derived.by((): Coloured[] => {
    if (!colours) return pieces;
    let end = 0;
    const coloured = pieces.map((piece) => {
      const parts = cut(piece.text, end, colours);
      end += piece.text.length;
      return { ...piece, parts };
    });
    return (previous = reuseUnchanged(previous, coloured));
  });
</script>

{#snippet content({ text, parts }: Coloured)}
  {#each parts ?? [] as part, index (index)}
    <span style:color={part.range?.css}>{part.text}</span>
  {:else}
    {text}
  {/each}
{/snippet}

{#snippet citation(passage: number)}
  <button type="button" aria-label="Source {passage + 1}" onclick={() => openPassage(passage)}>
    {passage + 1}
  </button>
{/snippet}

{#each shown as piece, index (index)}
  {#if piece.range}
    <span class={piece.range.class} data-mark={piece.range.id}>
      {@render content(piece)}
    </span>{#each piece.range.cites ?? [] as passage (passage)}{@render citation(passage)}{/each}
  {:else}
    {@render content(piece)}
  {/if}
{/each}

<style>
  button {
    position: relative;
    top: -0.25em;
    min-width: 1.1rem;
    margin-inline: 0.2rem 0.05rem;
    padding: 0 0.25rem;
    border: 0;
    border-radius: 4px;
    background: color-mix(in srgb, var(--revision) 12%, transparent);
    color: var(--revision);
    font: 600 0.6875rem/1.1rem var(--sans);
    cursor: pointer;
    user-select: none;

    /* This enlarges the touch target without moving the text. */
    &::after {
      content: '';
      position: absolute;
      inset: -0.4rem -0.2rem;
    }

    &:hover {
      background: color-mix(in srgb, var(--revision) 24%, transparent);
    }
  }
</style>
