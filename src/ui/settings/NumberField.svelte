<script lang="ts">
  import { preferences } from '../preferences.svelte.ts';
  import Field from './Field.svelte';
  import { nearestAllowed, type NumberSetting } from './numbers.ts';

  let { setting }: { setting: NumberSetting } = $props();

  const { key, label, help, min, max, step } = $derived(setting);
  /** What is typed stays as it is until the field is left; then it shows what was kept. */
  let typed = $state<string | null>(null);

  function keep(field: HTMLInputElement): void {
    typed = field.value;
    const value = nearestAllowed(setting, field.valueAsNumber);
    if (value !== null) preferences.change({ [key]: value });
  }
</script>

<Field {label} {help}>
  <input
    class="input"
    type="number"
    aria-label={label}
    {min}
    {max}
    {step}
    value={typed ?? preferences.current[key]}
    oninput={({ currentTarget }) => keep(currentTarget)}
    onblur={() => (typed = null)}
  />
</Field>

<style>
  input {
    flex: none;
    width: 5.75rem;
    font-variant-numeric: tabular-nums;
    font-weight: 400;
  }
</style>
