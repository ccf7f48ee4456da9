<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';
  import Labelled from './Labelled.svelte';

  interface Props extends HTMLInputAttributes {
    label: string;
    help?: string;
    /** Null while the field is empty. */
    value: number | null;
  }

  let { label, help, value = $bindable(), ...rest }: Props = $props();
</script>

<Labelled {label} {help}>
  {#snippet children(control)}<input {...control} {...rest} type="number" bind:value />{/snippet}
</Labelled>
