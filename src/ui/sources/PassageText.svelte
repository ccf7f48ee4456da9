<script lang="ts">
  import type { Block } from '../../reflection/retrieval/documents/document.ts';
  import { placeOf, type Passage } from '../../reflection/retrieval/passage.ts';
  import type { Span } from '../../reflection/text/words.ts';
  import { cut } from '../components/markdown/marks.ts';

  interface Props {
    passage: Block & Pick<Passage, 'work' | 'licence'>;
    /** Shown before the passage's position in its file. */
    label?: string;
    /** The parts to highlight. They must be sorted, and must not overlap. */
    quotes: Span[];
  }

  let { passage, label, quotes }: Props = $props();

  const caption = $derived([label, placeOf(passage), passage.heading].filter(Boolean).join(' · '));
</script>

<figure>
  <figcaption class="eyebrow">{caption}</figcaption>
  <blockquote dir="auto">
    {#each cut(passage.text, 0, quotes) as { text, range }, index (index)}
      {#if range}<mark>{text}</mark>{:else}{text}{/if}
    {/each}
  </blockquote>
  {#if passage.work}
    <p class="text-sm muted">
      From {passage.work}. {passage.licence
        ? `Licence: ${passage.licence}.`
        : 'The archive states no licence.'}
    </p>
  {/if}
</figure>

<style>
  figure {
    margin: 0;
    overflow-wrap: anywhere;
  }

  p {
    margin: 0.4rem 0 0;
  }

  blockquote {
    margin: 0.3rem 0 0;
    padding-inline-start: 0.8rem;
    border-inline-start: 2px solid var(--line);
    font: 1rem/1.6 var(--serif);
    white-space: pre-wrap;
  }

  mark {
    border-radius: 2px;
    background: color-mix(in srgb, var(--revision) 18%, transparent);
    color: inherit;
  }
</style>
