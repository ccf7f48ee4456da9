<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    help?: string;
    /** Puts a wide control under its label. */
    stacked?: boolean;
    /** The control, which names itself. */
    children: Snippet;
  }

  let { label, help, stacked = false, children }: Props = $props();
</script>

<div class={['field', { stacked }]}>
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

  .stacked {
    flex-direction: column;
    align-items: stretch;
    gap: 0.35rem;
  }

  small {
    display: block;
    color: var(--ink-soft);
    font-size: 0.75rem;
    font-weight: 400;
  }
</style>
