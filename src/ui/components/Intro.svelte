<!-- @component The question that a screen answers, and how. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { question, children }: { question: string; children: Snippet } = $props();
</script>

<div>
  <h2>{question}</h2>
  <p>{@render children()}</p>
</div>

<style>
  h2 {
    margin: 1rem 0 0.75rem;
    font: 600 1.875rem/1.2 var(--serif);
    letter-spacing: -0.015em;
  }

  p {
    max-width: 38rem;
    margin: 0 0 -0.5rem;
    color: var(--ink-soft);
  }
</style>
