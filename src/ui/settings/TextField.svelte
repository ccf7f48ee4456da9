<script lang="ts">
  import Field from './Field.svelte';

  interface Props {
    label: string;
    help?: string;
    placeholder: string;
    value: string;
  }

  let { label, help, placeholder, value = $bindable() }: Props = $props();
</script>

<Field {label} {help} stacked>
  <textarea class="input" rows="2" dir="auto" aria-label={label} {placeholder} bind:value
  ></textarea>
</Field>

<style>
  textarea {
    font-weight: 400;
    resize: vertical;
  }
</style>
