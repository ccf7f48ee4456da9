<!-- @component Says what a shared set-up is. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, children }: { title: string; children: Snippet } = $props();
  const id = $props.id();
</script>

<section aria-labelledby={id}>
  <h2 {id}>{title}</h2>
  {@render children()}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
    padding: 1rem 1.1rem;
    border-radius: var(--radius);
    background: var(--panel);
    overflow-wrap: anywhere;
  }

  h2 {
    margin: 0;
    font: 600 1.1875rem var(--serif);
  }
</style>
