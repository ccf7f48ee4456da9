<!-- @component Where models run and where they come from, with the choice of processor if there is one. -->
<script lang="ts">
  import Note from '../components/Note.svelte';
  import Segmented from '../components/Segmented.svelte';
  import { allowGpu } from './chooser.svelte.ts';
  import { device } from './device.svelte.ts';

  const PROCESSORS = [
    { id: 'gpu', label: 'GPU' },
    { id: 'cpu', label: 'CPU' },
  ] as const;

  const { gpu, threads } = $derived(device.situation.profile);
</script>

{#if device.profile}
  <div>
    <Note>
      {#if gpu}
        Models run on this device’s GPU ({gpu.name}).
      {:else}
        {device.hasGpu ? 'Models' : 'This browser offers no GPU, so models'} run on the CPU, on {threads}
        {threads === 1 ? 'thread' : 'threads'}.
      {/if}
      Each is downloaded once{device.situation.room ? ', from this classroom’s server' : ''}, and
      then works offline.
    </Note>
    {#if device.hasGpu}
      <Segmented
        label="Run on"
        options={PROCESSORS}
        value={gpu ? 'gpu' : 'cpu'}
        onChange={(processor) => allowGpu(processor === 'gpu')}
      />
    {/if}
  </div>
{/if}

<style>
  div {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 1rem;
  }
</style>
