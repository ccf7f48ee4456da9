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

<section class="vstack" aria-label={title}>
  <h2 class="eyebrow">{isPartial ? 'So far' : title}</h2>
  <p>{sentence}</p>
  {@render children?.()}
  <div class="hint hstack gap-md">
    <button class="button small" aria-haspopup="dialog" onclick={onOpen}>See the items</button>
    <Note>Every number and chart mark opens its items. Each heading explains itself.</Note>
  </div>
</section>

<style>
  p {
    max-width: 54rem;
    font: clamp(1.125rem, 2.5vw, 1.5rem) / 1.35 var(--serif);
    letter-spacing: -0.005em;
    overflow-wrap: anywhere;
    text-wrap: pretty;
  }

  .hint {
    margin-top: 0.25rem;
  }

  button {
    flex: none;
  }
</style>
