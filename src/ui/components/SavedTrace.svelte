<!-- @component Reads a trace from the store, or says why it cannot. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { messageOf } from '../../engine/fault.ts';
  import type { Trace } from '../../reflection/trace.ts';
  import { loadTrace } from '../../store/traces.ts';
  import FaultCard from './FaultCard.svelte';

  let { id, children }: { id: string; children: Snippet<[Trace]> } = $props();
</script>

<!-- The key keeps one item's trace from being drawn with the next item's results. -->
{#key id}
  {#await loadTrace(id) then trace}
    {#if trace}
      {@render children(trace)}
    {:else}
      <FaultCard message="This trace is no longer on this device." />
    {/if}
  {:catch error}
    <FaultCard message="This trace could not be read ({messageOf(error)}). Reload the page." />
  {/await}
{/key}
