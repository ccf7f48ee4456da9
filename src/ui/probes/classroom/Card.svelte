<!-- @component A titled panel that describes a shared set-up. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, children }: { title: string; children: Snippet } = $props();
  const id = $props.id();
</script>

<section class="inset vstack break-words" aria-labelledby={id}>
  <h2 {id}>{title}</h2>
  {@render children()}
</section>

<style>
  section {
    padding: 1rem 1.1rem;
  }

  h2 {
    font: 600 1.1875rem var(--serif);
  }
</style>
