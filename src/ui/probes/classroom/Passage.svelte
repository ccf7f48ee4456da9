<!-- @component A card with a chain or a continuation, and any notes on it. -->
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

<article class="surface padded vstack break-words" aria-label={title}>
  <h3 class="eyebrow">{title}</h3>
  {#if text.trim()}<RawText {text} {mistake} />{:else}<i>The model wrote nothing.</i>{/if}
  {@render children?.()}
</article>

<style>
  article {
    --prose-size: 0.9375rem;
    gap: 0.35rem;
  }
</style>
