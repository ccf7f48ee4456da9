<script lang="ts" generics="Value">
  import Labelled from './Labelled.svelte';

  interface Props {
    label: string;
    help?: string;
    /** For a menu beside a heading that makes a visible label redundant. */
    hideLabel?: boolean;
    options: (readonly [value: Value, label: string])[];
    value: Value;
    onChange: (value: Value) => void;
  }

  let { label, help, hideLabel, options, value, onChange }: Props = $props();
</script>

{#snippet menu(control: object)}
  <select {...control} bind:value={() => value, onChange}>
    {#each options as [choice, text], index (index)}<option value={choice}>{text}</option>{/each}
  </select>
{/snippet}

{#if hideLabel}
  {@render menu({ class: 'input text-md', 'aria-label': label })}
{:else}
  <Labelled {label} {help} children={menu} />
{/if}

<style>
  select {
    max-width: 100%;
    text-overflow: ellipsis;
  }
</style>
