<script lang="ts">
  import Meter from '../../components/Meter.svelte';
  import FaultCard from '../../components/FaultCard.svelte';
  import type { Job } from '../job.svelte.ts';

  let { job }: { job: Job } = $props();
  const now = $derived(job.state);
  const words = $derived(
    now.name === 'working' ? `${now.doing}…` : now.name === 'done' ? now.message : '',
  );
</script>

<!-- Always there, so that a screen reader hears it change. -->
<p role="status" class={{ 'visually-hidden': !words }}>{words}</p>
{#if now.name === 'working'}
  <Meter label={now.doing} done={Math.round(100 * now.share)} total={100} />
{:else if now.name === 'failed'}
  <FaultCard message={now.message} />
{/if}

<style>
  p {
    margin: 0;
    font-size: 0.8125rem;
    overflow-wrap: anywhere;
  }
</style>
