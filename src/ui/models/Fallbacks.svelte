<script lang="ts">
  import type { ModelSpec } from '../../models/spec.ts';
  import type { FaultCode } from '../../reflection/fault.ts';
  import { device } from './device.svelte.ts';
  import { fallbacksFor } from './fallbacks.ts';

  interface Props {
    code: FaultCode;
    failed: Pick<ModelSpec, 'id' | 'revision' | 'device'>;
    onPick: (spec: ModelSpec) => void;
  }

  let { code, failed, onPick }: Props = $props();
</script>

{#each device.profile ? fallbacksFor(code, failed, device.profile) : [] as { label, spec } (label)}
  <button class="button small" onclick={() => onPick(spec)}>{label}</button>
{/each}
