<!-- @component One stage of thinking, as plain text with its doubt, and with headings for its tags. -->
<script lang="ts">
  import type { Alternative } from '../../../engine/model.ts';
  import { fullText, fullTokens, type Stage } from '../../../reflection/trace.ts';
  import { cut } from '../markdown/marks.ts';
  import Pieces from '../markdown/Pieces.svelte';
  import { reuseUnchanged } from '../markdown/redraw.ts';
  import { markThought } from './doubt.ts';
  import DoubtText from './DoubtText.svelte';
  import { thoughtSectionsOf } from './layout.ts';
  import './trace.css';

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
  const sections = $derived.by(() => {
    const fresh = thoughtSectionsOf(stage).map(({ heading, text, start }) => ({
      heading,
      pieces: cut(text, start, marks),
    }));
    return (previous = reuseUnchanged(previous, fresh));
  });
</script>

{#snippet prose()}
  {#each sections as { heading, pieces }, index (index)}
    {#if heading}<p class="eyebrow">{heading}</p>{/if}
    <p class="stage-text verbatim" dir="auto"><Pieces {pieces} /></p>
  {/each}
{/snippet}

{#if showDoubt && sections.length > 0}
  <DoubtText
    label="Thought text"
    {text}
    {tokens}
    {marks}
    isLowerBound={Boolean(stage.model?.server)}
    {onBranch}
    children={prose}
  />
{:else}
  {@render prose()}
{/if}

<style>
  .stage-text {
    margin-bottom: 0.5rem;
    /* This is muted, but still legible on the deepest tint. */
    color: color-mix(in srgb, var(--ink), var(--ink-soft));
  }
</style>
