<!-- @component Downloads, verifies or deletes the embedding model that memory and sources use. -->
<script lang="ts">
  import { EMBEDDER, EMBEDDER_MEGABYTES } from '../../../engine/external/embeddings/spec.ts';
  import { storeEmbedder, unloadEmbedder } from '../../../engine/hosts/browser/embedder.ts';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import { embedder } from '../../memory/embedder.svelte.ts';
  import EmbedderStatus from '../../memory/EmbedderStatus.svelte';
  import ConfirmDelete from '../../components/ConfirmDelete.svelte';
  import { jobOn, remove, verify } from './jobs.svelte.ts';

  const model = { spec: { ...EMBEDDER, device: 'wasm', precision: null } } as const;

  const { running, outcome } = $derived(jobOn(model));
  const isBusy = $derived(running !== undefined || embedder.state.status === 'loading');
  const isDamaged = $derived(outcome?.isBad && !embedder.isStored);
  let isAsking = $state(false);

  async function check(): Promise<void> {
    if (isBusy) return;
    // A failure to fetch it comes back as the embedder's state.
    if (!embedder.isStored) await storeEmbedder().catch(() => {});
    await embedder.look();
    if (embedder.isStored) await verify(model);
    await embedder.look();
  }

  async function confirm(): Promise<void> {
    isAsking = false;
    embedder.decline();
    unloadEmbedder();
    await remove(model);
    await embedder.look();
  }
</script>

<Section
  title="The search model"
  help="Memory and sources use {EMBEDDER.id} to search by meaning. It takes {EMBEDDER_MEGABYTES} MB."
>
  {#snippet control()}
    {const action = $derived(embedder.isStored ? 'Verify' : isDamaged ? 'Repair' : 'Download')}
    <div class="button-row">
      <button
        class="button small"
        aria-label="{action} the search model"
        aria-disabled={isBusy}
        onclick={check}
      >
        {action}
      </button>
      {#if embedder.isStored || isDamaged}
        <button
          class="button small"
          aria-label="Delete the search model"
          onclick={() => (isAsking = true)}
        >
          Delete
        </button>
      {/if}
    </div>
  {/snippet}
  <div role="status">
    <Note>
      {#if running}
        {running.name}…
      {:else if outcome}
        {outcome.text}
      {:else if embedder.isStored !== null}
        It is {embedder.isStored ? '' : 'not'} on this device.
      {/if}
    </Note>
  </div>
  <EmbedderStatus />
</Section>

{#if isAsking}
  <ConfirmDelete
    title="Delete the search model?"
    onClose={() => (isAsking = false)}
    onDelete={confirm}
  >
    Your memories and files stay. It is downloaded again when a search by meaning needs it.
  </ConfirmDelete>
{/if}
