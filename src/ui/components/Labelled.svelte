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

<div class="vstack gap-xs text-md">
  <label for={id}>{label}</label>
  {@render children({ id, class: 'input', 'aria-describedby': help && `${id}-help` })}
  {#if help}<small class="caption" id="{id}-help">{help}</small>{/if}
</div>

<style>
  label {
    font-weight: 500;
  }
</style>
