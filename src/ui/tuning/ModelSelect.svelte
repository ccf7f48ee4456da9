<script lang="ts">
  import { displayName } from '../../engine/catalogue.ts';
  import { specKey, type ModelSpec } from '../../engine/spec.ts';
  import Select from '../components/Select.svelte';
  import { device } from '../models/device.svelte.ts';

  interface Props {
    label: string;
    help: string;
    /** Names the choice of no model, where that is allowed. */
    without?: string;
    value: ModelSpec | null;
    onChange: (spec: ModelSpec | null) => void;
  }

  let { label, help, without, value, onChange }: Props = $props();

  const known = $derived.by(() => {
    const offered = device.offers
      .filter(({ obstacle }) => !obstacle?.isBlocking)
      .map(({ spec }) => spec);
    return new Map([...offered, ...(value ? [value] : [])].map((spec) => [specKey(spec), spec]));
  });
</script>

<Select
  {label}
  {help}
  options={[
    ...(without ? [[null, without] as const] : []),
    ...[...known].map(([key, { id }]) => [key, displayName(id)] as const),
  ]}
  value={value && specKey(value)}
  onChange={(key) => onChange(key === null ? null : $state.snapshot(known.get(key)!))}
/>
