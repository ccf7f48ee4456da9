<!-- @component The passages that a version cites, and a dialog with all that the model read. -->
<script lang="ts">
  import CircleHelp from '@lucide/svelte/icons/circle-question-mark';
  import {
    placeOf,
    UNFOUNDED,
    type Citation,
    type Sources,
  } from '../../reflection/retrieval/passage.ts';
  import { plural, type Span } from '../../reflection/text/words.ts';
  import Modal from '../components/Modal.svelte';
  import Note from '../components/Note.svelte';
  import { formatCount } from '../format.ts';
  import PassageText from './PassageText.svelte';
  import '../components/trace/trace.css';

  interface Props {
    sources: Sources;
    citations: Citation[];
    isGuess: boolean;
    /** The index of the passage that the dialog shows, or null if it is closed. */
    open: number | 'all' | null;
  }

  let { sources, citations, isGuess, open = $bindable() }: Props = $props();

  const { passages, searched, byMeaning, parts } = $derived(sources);
  const cited = $derived([...passages.keys()].filter((at) => quotesIn(at).length > 0));

  function quotesIn(at: number): Span[] {
    const quotes = citations.filter(({ passage }) => passage === at).map(({ quote }) => quote);
    return quotes.toSorted((a, b) => a.start - b.start);
  }
</script>

{#if isGuess}<p class="icon-line guess"><CircleHelp size={16} /> {UNFOUNDED}</p>{/if}
<div class="citations hstack wrap" role="group" aria-label="Sources">
  {#each cited as at (at)}
    <button class="button small" onclick={() => (open = at)}>
      <b>{at + 1}</b>
      <span class="truncated">{passages[at].file}</span>
      <small class="text-sm muted truncated">{passages[at].work ?? placeOf(passages[at])}</small>
    </button>
  {/each}
  <button class="button quiet small" onclick={() => (open = 'all')}>
    {parts ? `Read in ${plural(parts, 'part')}` : `${plural(passages.length, 'passage')} read`}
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
    <Note>
      {#if open !== 'all'}
        The marked words were matched to the answer. Check that they mean the same.
      {:else if parts}
        The model read all of the text, in {plural(parts, 'part')}, and wrote the answer from these
        notes.
      {:else}
        Chosen from {formatCount(searched)}, {byMeaning
          ? 'by meaning and by words'
          : 'without the search model'}. The model saw no others.
      {/if}
    </Note>
  </Modal>
{/if}

<style>
  .citations {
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
  }

  small {
    white-space: nowrap;
  }

  .guess {
    --icon-hue: var(--doubt);

    margin-top: 0.6rem;
    padding: 0.55rem 0.75rem;
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--doubt) 10%, transparent);
    color: inherit;
    font-size: 0.875rem;
  }
</style>
