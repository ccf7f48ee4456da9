<!-- @component A list to choose from, beside a heading that makes a visible label needless. -->
<script lang="ts" generics="Value">
  interface Props {
    label: string;
    options: (readonly [value: Value, label: string])[];
    value: Value;
    onChange: (value: Value) => void;
  }

  let { label, options, value, onChange }: Props = $props();
</script>

<select class="input" aria-label={label} bind:value={() => value, onChange}>
  {#each options as [choice, text], index (index)}<option value={choice}>{text}</option>{/each}
</select>

<style>
  select {
    max-width: 100%;
    text-overflow: ellipsis;
    font-size: 0.875rem;
  }
</style>
