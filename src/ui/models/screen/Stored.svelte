<script lang="ts">
  import { displayName } from '../../../engine/hosts/browser/catalogue.ts';
  import { folderNameOf } from '../../../engine/hosts/browser/installed.ts';
  import type { StoredModel } from '../../../engine/hosts/browser/library-types.ts';
  import { isFolderId } from '../../../engine/spec.ts';
  import { formatBytes } from '../../../store/bytes.ts';
  import { sharesFiles } from '../../../store/models/fit.ts';
  import ConfirmDelete from '../../components/ConfirmDelete.svelte';
  import FaultCard from '../../components/FaultCard.svelte';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import { rolesOf, type Chooser } from '../chooser.svelte.ts';
  import { library } from '../device.svelte.ts';
  import FolderField from '../FolderField.svelte';
  import Cards from './Cards.svelte';
  import { jobOn, remove } from './jobs.svelte.ts';
  import StoredCard from './StoredCard.svelte';

  let { chooser }: { chooser: Chooser } = $props();

  let doomed = $state.raw<StoredModel | null>(null);
  let news = $state('');
  let summary: HTMLElement;

  const { shelf } = $derived(library);
  const models = $derived(shelf?.models ?? []);
  const total = $derived(models.reduce((sum, { bytes }) => sum + bytes, 0));

  async function confirm(model: StoredModel): Promise<void> {
    doomed = null;
    await remove(model);
    if (jobOn(model)) return;
    news = `${model.name} was deleted.`;
    // The button that had the focus is gone.
    summary?.focus();
  }
</script>

<Section title="On this device">
  <div bind:this={summary} role="status" tabindex="-1">
    <Note>
      {news}
      {#if !shelf}
        Looking…
      {:else if models.length > 0}
        {models.length === 1 ? 'One model takes' : `${models.length} models take`}
        {formatBytes(total)}.
      {:else if !shelf.fault}
        No model is stored here.
      {/if}
    </Note>
  </div>
  {#if shelf?.fault}
    <FaultCard message={shelf.fault}>
      <button class="button small" onclick={() => library.refresh()}>Look again</button>
    </FaultCard>
  {:else if models.length > 0}
    <Cards>
      {#each models as model (folderNameOf(model.spec))}
        <StoredCard {model} {chooser} onDelete={() => (doomed = model)} />
      {/each}
    </Cards>
  {/if}
  <FolderField takesDrops onAdded={({ id }) => (news = `${displayName(id)} was added.`)} />
</Section>

{#if doomed}
  {const model = $derived(doomed)}
  <ConfirmDelete
    title="Delete this model?"
    onClose={() => (doomed = null)}
    onDelete={() => confirm(model)}
  >
    Deleting {model.name} frees {formatBytes(model.bytes)}.
    {#if rolesOf((chosen) => sharesFiles(chosen, model.spec)).length > 0}
      The chat will stop using it.
    {/if}
    {isFolderId(model.spec.id)
      ? 'The file or folder that it was copied from is not touched.'
      : 'To use it again, you will have to download it.'}
    Your chats and results stay.
  </ConfirmDelete>
{/if}

<style>
  [tabindex] {
    margin-top: -0.8rem;
    outline: none;
  }
</style>
