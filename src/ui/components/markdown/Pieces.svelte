<script lang="ts">
  import type { Colour } from '../../../reflection/text/highlight.ts';
  import CitationMark from '../../sources/CitationMark.svelte';
  import { cut, share, type Cut } from './marks.ts';
  import type { Piece } from './tree.ts';

  type Coloured = Piece & { parts?: Cut<Colour>[] };

  let { pieces, colours }: { pieces: Piece[]; colours?: Colour[] } = $props();

  let previous: Coloured[] = [];
  const shown = $derived.by((): Coloured[] => {
    if (!colours) return pieces;
    let end = 0;
    const coloured = pieces.map((piece) => {
      const parts = cut(piece.text, end, colours);
      end += piece.text.length;
      return { ...piece, parts };
    });
    return (previous = share(previous, coloured));
  });
</script>

{#snippet content({ text, parts }: Coloured)}
  {#each parts ?? [] as part, index (index)}
    <span style:color={part.range?.css}>{part.text}</span>
  {:else}
    {text}
  {/each}
{/snippet}

{#each shown as piece, index (index)}
  {#if piece.range}
    <span class={piece.range.class} data-mark={piece.range.id}>
      {@render content(piece)}
    </span>{#each piece.range.cites ?? [] as passage (passage)}<CitationMark {passage} />{/each}
  {:else}
    {@render content(piece)}
  {/if}
{/each}
