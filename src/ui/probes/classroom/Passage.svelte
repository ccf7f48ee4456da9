<!-- @component A text of a model's or a chain, with what is known about it beneath. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Mistake } from '../../../lab/probes/problem.ts';
  import RawText from '../chain/RawText.svelte';

  interface Props {
    title: string;
    text: string;
    mistake?: Mistake | null;
    children?: Snippet;
  }

  let { title, text, mistake, children }: Props = $props();
</script>

<article aria-label={title}>
  <h3 class="eyebrow">{title}</h3>
  {#if text.trim()}<RawText {text} {mistake} />{:else}<i>The model wrote nothing.</i>{/if}
  {@render children?.()}
</article>

<style>
  article {
    --prose-size: 0.9375rem;

    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 0.35rem;
    padding: 0.75rem 0.9rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    overflow-wrap: anywhere;
  }
</style>
