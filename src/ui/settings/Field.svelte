<script lang="ts">
  import type { Snippet } from 'svelte';

  /** The child is the control, which names itself. */
  let { label, help, children }: { label: string; help?: string; children: Snippet } = $props();
</script>

<div class="field">
  <div>
    {label}
    {#if help}<small>{help}</small>{/if}
  </div>
  {@render children()}
</div>

<style>
  .field {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 1rem;
    font-size: 0.875rem;
    font-weight: 500;
  }

  small {
    display: block;
    color: var(--ink-soft);
    font-size: 0.75rem;
    font-weight: 400;
  }
</style>
