<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import type { Snippet } from 'svelte';

  /** The children are buttons: the actions that the user can take. */
  let { message, children }: { message: string; children?: Snippet } = $props();
</script>

<div class="fault-card surface padded text-md" role="alert">
  <CircleAlert size={18} color="var(--danger)" />
  <p>{message}</p>
  {#if children}<div class="button-row">{@render children()}</div>{/if}
</div>

<style>
  .fault-card {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.65rem;
    border-color: color-mix(in srgb, var(--danger) 30%, var(--line));
    background: color-mix(in srgb, var(--danger) 5%, var(--card));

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
