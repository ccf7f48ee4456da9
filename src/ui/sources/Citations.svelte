<!-- @component Under a version: the passages that back it, and all that the model was given. -->
<script lang="ts">
  import CircleHelp from '@lucide/svelte/icons/circle-question-mark';
  import {
    placeOf,
    UNFOUNDED,
    type Citation,
    type Sources,
  } from '../../reflection/retrieval/passage.ts';
  import type { Span } from '../../reflection/text/words.ts';
  import Modal from '../components/Modal.svelte';
  import { formatCount } from '../format.ts';
  import PassageText from './PassageText.svelte';

  interface Props {
    sources: Sources;
    citations: Citation[];
    isGuess: boolean;
    /** The passage that is on show. */
    open: number | 'all' | null;
  }

  let { sources, citations, isGuess, open = $bindable() }: Props = $props();

  const { passages, searched, byMeaning } = $derived(sources);
  const cited = $derived([...passages.keys()].filter((at) => quotesIn(at).length > 0));

  function quotesIn(at: number): Span[] {
    const quotes = citations.filter(({ passage }) => passage === at).map(({ quote }) => quote);
    return quotes.toSorted((a, b) => a.start - b.start);
  }
</script>

{#if isGuess}<p class="guess"><CircleHelp size={16} /> {UNFOUNDED}</p>{/if}
<div class="citations" role="group" aria-label="Sources">
  {#each cited as at (at)}
    <button class="button small" onclick={() => (open = at)}>
      <b>{at + 1}</b>
      <span class="truncated">{passages[at].file}</span>
      <small>{placeOf(passages[at])}</small>
    </button>
  {/each}
  <button class="button quiet small" onclick={() => (open = 'all')}>
    {passages.length === 1 ? '1 passage' : `${passages.length} passages`} read
  </button>
</div>

{#if open !== null}
  <Modal
    title={open === 'all' ? 'What the model read' : `Source ${open + 1}`}
    onClose={() => (open = null)}
  >
    {#each open === 'all' ? [...passages.keys()] : [open] as at (at)}
      <PassageText passage={passages[at]} label={passages[at].file} quotes={quotesIn(at)} />
    {/each}
    <p class="how">
      {#if open === 'all'}
        Chosen from {formatCount(searched)} in your files, {byMeaning
          ? 'by meaning and by words'
          : 'without the search model'}. The model saw no others.
      {:else}
        Code matched the marked words to the answer. Check that they mean the same.
      {/if}
    </p>
  </Modal>
{/if}

<style>
  .citations {
    display: flex;
    flex-wrap: wrap;
    gap: 0.35rem;
    margin-top: 0.6rem;
  }

  button {
    max-width: min(22rem, 100%);
    font-weight: 400;

    &.quiet:first-child {
      margin-left: -0.6rem;
    }
  }

  b {
    color: var(--revision);
    font-weight: 600;
  }

  small,
  .how {
    margin: 0;
    color: var(--ink-soft);
    font-size: 0.8125rem;
  }

  small {
    white-space: nowrap;
  }

  .guess {
    display: flex;
    gap: 0.5rem;
    margin: 0.6rem 0 0;
    padding: 0.55rem 0.75rem;
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--doubt) 10%, transparent);
    font-size: 0.875rem;
    line-height: 1.25rem;

    :global(svg) {
      flex: none;
      height: 1.25rem;
      color: var(--doubt);
    }
  }
</style>
