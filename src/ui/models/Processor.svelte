<!-- @component Says which processor runs models, and lets a person with a GPU choose. -->
<script lang="ts">
  import { describeFallback } from '../../engine/hosts/gpu-load.ts';
  import Note from '../components/Note.svelte';
  import Segmented from '../components/Segmented.svelte';
  import { allowGpu } from './chooser.svelte.ts';
  import { device } from './device.svelte.ts';
  import { generator } from './slots.svelte.ts';

  const PROCESSORS = [
    { id: 'gpu', label: 'GPU' },
    { id: 'cpu', label: 'CPU' },
  ] as const;

  const { gpu, threads } = $derived(device.situation.profile);
  const failure = $derived(
    generator.state.status === 'ready' && generator.state.model.gpu?.tuning?.failure,
  );
</script>

{#if device.profile}
  <div class="hstack spread gap-lg">
    <Note>
      {#if gpu}
        Models run on this device’s GPU ({gpu.name}).
      {:else}
        {device.hasGpu ? 'Models' : 'This browser offers no GPU, so models'} run on the CPU, on {threads}
        {threads === 1 ? 'thread' : 'threads'}.
      {/if}
      Each is downloaded once{device.situation.classroom ? ', from this classroom’s server' : ''},
      and then works offline.
      {#if failure}{describeFallback(failure)}{/if}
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
