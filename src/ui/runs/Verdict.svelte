<!-- @component The finding of a run, in one large sentence or two. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Note from '../components/Note.svelte';

  interface Props {
    title: string;
    sentence: string;
    /** Whether items are still to come. */
    isPartial: boolean;
    onOpen: () => void;
    children?: Snippet;
  }

  let { title, sentence, isPartial, onOpen, children }: Props = $props();
</script>

<section aria-label={title}>
  <h2 class="eyebrow">{isPartial ? 'So far' : title}</h2>
  <p>{sentence}</p>
  {@render children?.()}
  <div class="hint">
    <button class="button small" aria-haspopup="dialog" onclick={onOpen}>See the items</button>
    <Note>Every number and chart mark opens its items. Each heading explains itself.</Note>
  </div>
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
  }

  p {
    max-width: 54rem;
    margin: 0;
    font: clamp(1.125rem, 2.5vw, 1.5rem) / 1.35 var(--serif);
    letter-spacing: -0.005em;
    overflow-wrap: anywhere;
    text-wrap: pretty;
  }

  .hint {
    display: flex;
    align-items: center;
    gap: 0.75rem;
    margin-top: 0.25rem;
  }

  button {
    flex: none;
  }
</style>
