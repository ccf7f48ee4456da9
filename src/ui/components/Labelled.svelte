<script lang="ts" module>
  /** Spread on the control, to tie it to its label and help. */
  interface Control {
    id: string;
    class: string;
    'aria-describedby'?: string;
  }
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';

  let { label, help, children }: { label: string; help?: string; children: Snippet<[Control]> } =
    $props();
  const id = $props.id();
</script>

<div>
  <label for={id}>{label}</label>
  {@render children({ id, class: 'input', 'aria-describedby': help && `${id}-help` })}
  {#if help}<small id="{id}-help">{help}</small>{/if}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 0.25rem;
    font-size: 0.875rem;
  }

  label {
    font-weight: 500;
  }

  small {
    color: var(--ink-soft);
    font-size: 0.75rem;
  }
</style>
