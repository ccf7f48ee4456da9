<!-- @component One stage of thinking, as plain text with its doubt, and with headings for its tags. -->
<script lang="ts">
  import type { Alternative } from '../../../engine/model.ts';
  import { fullText, fullTokens, type Stage } from '../../../reflection/trace.ts';
  import { cut, share } from '../markdown/marks.ts';
  import Pieces from '../markdown/Pieces.svelte';
  import { markThought } from './doubt.ts';
  import DoubtText from './DoubtText.svelte';
  import { passagesOf } from './layout.ts';
  import './tint.css';

  interface Props {
    stage: Stage;
    showDoubt: boolean;
    onBranch?: (index: number, alternative: Alternative) => void;
  }

  let { stage, showDoubt, onBranch }: Props = $props();

  const text = $derived(fullText(stage));
  const tokens = $derived(fullTokens(stage));
  const marks = $derived(showDoubt ? markThought(tokens) : []);
  let previous: unknown;
  // Thinking runs to thousands of tokens, of which only the newest should be drawn again.
  const passages = $derived.by(() => {
    const fresh = passagesOf(stage).map(({ heading, text, start }) => ({
      heading,
      pieces: cut(text, start, marks),
    }));
    return (previous = share(previous, fresh));
  });
</script>

{#snippet prose()}
  {#each passages as { heading, pieces }, index (index)}
    {#if heading}<p class="eyebrow">{heading}</p>{/if}
    <p class="text" dir="auto"><Pieces {pieces} /></p>
  {/each}
{/snippet}

{#if showDoubt && passages.length > 0}
  <DoubtText label="Thought text" {text} {tokens} {marks} {onBranch} children={prose} />
{:else}
  {@render prose()}
{/if}

<style>
  p {
    margin: 0;
  }

  .text {
    margin-bottom: 0.5rem;
    /* Muted, but still legible on the deepest tint. */
    color: color-mix(in srgb, var(--ink), var(--ink-soft));
    font: 0.9375rem/1.55 var(--serif);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
