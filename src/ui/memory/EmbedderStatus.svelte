<!-- @component The embedder's download, or its failure. It shows nothing while all is well. -->
<script lang="ts">
  import { EMBEDDER_MEGABYTES } from '../../engine/external/embeddings/spec.ts';
  import { loadEmbedder, unloadEmbedder } from '../../engine/hosts/browser/embedder.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import LoadProgress from '../models/LoadProgress.svelte';
  import { embedder } from './embedder.svelte.ts';

  interface Props {
    /** What needs it, such as "Recalling memories". With it, a download not yet begun is offered. */
    neededFor?: string;
    /** Called after a load that was started from here. */
    onReady?: () => void;
  }

  let { neededFor, onReady }: Props = $props();

  const { state: current, isStored } = $derived(embedder);

  // A failure comes back as the embedder's state.
  const load = (): void => void loadEmbedder().then(onReady, () => {});
</script>

{#if current.status === 'failed'}
  <FaultCard message={current.fault.message}>
    <button class="button small" onclick={load}>Try again</button>
  </FaultCard>
{:else if current.status === 'loading' && isStored === false}
  <div class="surface padded">
    <LoadProgress
      name="the search model"
      progress={current.progress}
      msLeft={null}
      onCancel={unloadEmbedder}
    />
  </div>
{:else if current.status === 'idle' && isStored === false && neededFor}
  <p class="surface padded hstack spread gap-lg text-md muted">
    <span>
      {neededFor} needs a small search model: a download of {EMBEDDER_MEGABYTES} MB, once. It runs on
      this device.
    </span>
    <button class="button small" onclick={load}>Download</button>
  </p>
{/if}

<style>
  p {
    margin: 0;
  }
</style>
