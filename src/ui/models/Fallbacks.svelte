<!-- @component Buttons for the models that could replace one that failed. -->
<script lang="ts">
  import type { ModelSpec } from '../../engine/spec.ts';
  import { device } from './device.svelte.ts';
  import { fallbacksFor, type Failure } from '../../store/models/fallbacks.ts';
  import { partnerOf, type ModelSlot } from './slots.svelte.ts';

  interface Props extends Omit<Failure, 'partner'> {
    target: ModelSlot;
    onPick: (spec: ModelSpec) => void;
  }

  let { code, failed, target, onPick }: Props = $props();

  const fallbacks = $derived(
    device.profile
      ? fallbacksFor({ code, failed, partner: partnerOf(target) }, device.situation)
      : [],
  );
</script>

{#each fallbacks as { label, spec } (label)}
  <button class="button small" onclick={() => onPick(spec)}>{label}</button>
{/each}
