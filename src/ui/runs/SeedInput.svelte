<script lang="ts">
  import NumberInput from '../components/NumberInput.svelte';

  let { value = $bindable() }: { value: number | null } = $props();
</script>

<NumberInput
  label="Seed"
  help="It picks the items. The same seed gives the same results."
  min={0}
  max={Number.MAX_SAFE_INTEGER}
  placeholder="0"
  bind:value
/>
