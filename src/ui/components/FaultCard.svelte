<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import type { Snippet } from 'svelte';

  /** The children are buttons: the ways on. */
  let { message, children }: { message: string; children?: Snippet } = $props();
</script>

<div class="fault-card" role="alert">
  <CircleAlert size={18} color="var(--danger)" />
  <p>{message}</p>
  {#if children}<div class="button-row">{@render children()}</div>{/if}
</div>

<style>
  .fault-card {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.65rem;
    padding: 0.85rem 1rem;
    border: 1px solid color-mix(in srgb, var(--danger) 30%, var(--line));
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--danger) 5%, var(--card));
    font-size: 0.875rem;

    > :global(svg) {
      margin-top: 0.1rem;
    }
  }

  p {
    margin: 0;
    overflow-wrap: anywhere;
  }

  .button-row {
    grid-column: 2;
  }
</style>
