<script lang="ts" generics="Value">
  import Labelled from './Labelled.svelte';

  interface Props {
    label: string;
    help?: string;
    options: (readonly [value: Value, label: string])[];
    value: Value;
    onChange: (value: Value) => void;
  }

  let { label, help, options, value, onChange }: Props = $props();
</script>

<Labelled {label} {help}>
  {#snippet children(control)}
    <select {...control} bind:value={() => value, onChange}>
      {#each options as [choice, text], index (index)}<option value={choice}>{text}</option>{/each}
    </select>
  {/snippet}
</Labelled>

<style>
  select {
    text-overflow: ellipsis;
  }
</style>
