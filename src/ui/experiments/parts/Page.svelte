<script lang="ts">
  import type { Snippet } from 'svelte';
  import TopBar from '../../shell/TopBar.svelte';

  let { title, wide, children }: { title: string; wide?: boolean; children: Snippet } = $props();
</script>

<TopBar {title} />

<div class="scroller">
  <div class={['column', { wide }]}>{@render children()}</div>
</div>

<style>
  .column {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1.5rem;
    padding-block: 0.5rem 3rem;
  }

  .wide {
    --column: 64rem;
  }
</style>
