<!-- @component Fields side by side, as many as fit. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { minWidth = '12rem', children }: { minWidth?: string; children: Snippet } = $props();
</script>

<div style:--field-width={minWidth}>{@render children()}</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(var(--field-width), 100%), 1fr));
    gap: 0.75rem;
  }
</style>
