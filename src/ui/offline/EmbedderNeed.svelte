<script lang="ts">
  import { EMBEDDER_MEGABYTES } from '../../engine/external/embeddings/spec.ts';
  import { storeEmbedder } from '../../engine/hosts/browser/embedder.ts';
  import Meter from '../components/Meter.svelte';
  import { embedder } from '../memory/embedder.svelte.ts';
  import Need from './Need.svelte';

  const { state: current, isStored } = $derived(embedder);
  const action = $derived(
    isStored !== false || current.status === 'loading'
      ? null
      : // A failure comes back as the embedder's state.
        { label: 'Download it', run: () => storeEmbedder().catch(() => {}) },
  );
</script>

<Need name="The search model" isMet={isStored === true} {action}>
  <span>
    Memory and sources use it to search by meaning ({EMBEDDER_MEGABYTES} MB).
    {#if isStored}
      It is here.
    {:else if current.status === 'loading'}
      It is on its way.
    {:else if current.status === 'failed'}
      {current.fault.message}
    {:else if isStored === false}
      {embedder.isDeclined ? 'You have deleted it.' : 'It is fetched after your first model.'}
    {/if}
  </span>
  {#if !isStored && current.status === 'loading' && current.progress.total > 0}
    {const { done, total } = $derived(current.progress)}
    <Meter label="Downloading the search model" {done} {total} />
  {/if}
</Need>
