<!-- @component The models that are stored in this browser, and the means to verify, repair, delete or add one. -->
<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import { displayName } from '../../../engine/catalogue.ts';
  import { folderNameOf } from '../../../engine/hosts/browser/installed.ts';
  import type { StoredModel } from '../../../engine/hosts/browser/stored-models.ts';
  import { isFolderId } from '../../../engine/spec.ts';
  import { formatBytes } from '../../../store/bytes.ts';
  import { sharesFiles } from '../../../store/models/fit.ts';
  import { specForCopy } from '../../../store/models/offers.ts';
  import ConfirmDelete from '../../components/ConfirmDelete.svelte';
  import FaultCard from '../../components/FaultCard.svelte';
  import IconButton from '../../components/IconButton.svelte';
  import Meter from '../../components/Meter.svelte';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import { rolesOf, type Chooser } from '../chooser.svelte.ts';
  import { describeOrigin, describeRoute } from '../describe.ts';
  import { device, library } from '../device.svelte.ts';
  import FolderField from '../FolderField.svelte';
  import { critic, generator } from '../slots.svelte.ts';
  import Card from './Card.svelte';
  import { jobOn, remove, repair, verify } from './jobs.svelte.ts';

  let { chooser }: { chooser: Chooser } = $props();

  let toDelete = $state.raw<StoredModel | null>(null);
  let announcement = $state('');
  let summary: HTMLElement;

  const { listing } = $derived(library);
  const models = $derived(listing?.models ?? []);
  const total = $derived(models.reduce((sum, { bytes }) => sum + bytes, 0));

  async function confirmDeletion(model: StoredModel): Promise<void> {
    toDelete = null;
    await remove(model);
    if (jobOn(model).outcome) return;
    announcement = `${model.name} was deleted.`;
    // The button that had the focus is gone.
    summary?.focus();
  }

  function describeState({ state, download, base, spec, hashesChecked }: StoredModel): string {
    if (state === 'damaged') return 'Damaged';
    if (state === 'ready') {
      if (isFolderId(spec.id)) return 'Ready';
      return `Ready, ${hashesChecked ? '' : 'but not '}checked against the hub’s hashes`;
    }
    if (download && download.done < download.total) {
      const percent = Math.floor((100 * download.done) / download.total);
      return `Incomplete: ${formatBytes(download.done)} of ${formatBytes(download.total)} (${percent}%)`;
    }
    return base ? 'Its base is not on this device' : 'Incomplete';
  }
</script>

{#snippet card(model: StoredModel)}
  {const { name, state, download } = $derived(model)}
  {const spec = $derived(specForCopy(model, device.situation))}
  {const roles = $derived(rolesOf((chosen) => sharesFiles(chosen, model.spec)))}
  {const { running, outcome } = $derived(jobOn(model))}
  {const isBusy = $derived(running !== undefined || roles.includes('Loading'))}

  <!-- It uses aria-disabled, because a disabled button would lose the focus. -->
  {#snippet action(label: string, run: () => unknown, fullLabel = `${label} ${name}`)}
    <button
      class="button small"
      aria-label={fullLabel}
      aria-disabled={isBusy}
      onclick={() => isBusy || run()}
    >
      {label}
    </button>
  {/snippet}

  <Card {name} badges={roles}>
    {#snippet actions()}
      {@render action('Use', () => chooser.choose(generator, spec))}
      {@render action('As critic', () => chooser.choose(critic, spec), `As critic: ${name}`)}
      {@render action({ ready: 'Verify', incomplete: 'Resume', damaged: 'Repair' }[state], () =>
        state === 'ready' ? verify(model) : repair(model),
      )}
      <IconButton
        icon={Trash}
        label="Delete {name}"
        disabled={running !== undefined}
        onclick={() => (toDelete = model)}
      />
    {/snippet}
    <div class="vstack text-md">
      <div>
        <span class={{ 'text-danger': state === 'damaged' }}>
          {formatBytes(model.bytes)}{#if !isBusy}&nbsp;· {describeState(model)}{/if}
        </span>
        <Note>{describeOrigin(model.spec, model)} · {describeRoute(spec, model.precision)}</Note>
      </div>
      {#if running}
        {const { phase, done, total } = $derived(running.progress)}
        <Meter label="{running.name} {name}" {done} total={total || 1} />
        <div class="hstack spread gap-lg numeric">
          <Note>
            {running.name}: {phase}{total > 0
              ? `, ${formatBytes(done)} of ${formatBytes(total)}`
              : '…'}
          </Note>
          {#if running.cancel}<button class="button small" onclick={running.cancel}>
              Stop
            </button>{/if}
        </div>
      {:else if download && !isBusy}
        <Meter label="Downloaded of {name}" done={download.done} total={download.total} />
      {/if}
      <span role="status" class={{ 'text-danger': outcome?.isBad, 'visually-hidden': !outcome }}>
        {outcome?.text}
      </span>
    </div>
  </Card>
{/snippet}

<Section title="On this device">
  <div bind:this={summary} role="status" tabindex="-1">
    <Note>
      {announcement}
      {#if !listing}
        Looking…
      {:else if models.length > 0}
        {models.length === 1 ? 'One model takes' : `${models.length} models take`}
        {formatBytes(total)}.
      {:else if !listing.fault}
        No model is stored here.
      {/if}
    </Note>
  </div>
  {#if listing?.fault}
    <FaultCard message={listing.fault}>
      <button class="button small" onclick={() => library.refresh()}>Look again</button>
    </FaultCard>
  {:else if models.length > 0}
    <ul class="vstack">
      {#each models as model (folderNameOf(model.spec))}{@render card(model)}{/each}
    </ul>
  {/if}
  <FolderField takesDrops onAdded={({ id }) => (announcement = `${displayName(id)} was added.`)} />
</Section>

{#if toDelete}
  {const model = $derived(toDelete)}
  <ConfirmDelete
    title="Delete this model?"
    onClose={() => (toDelete = null)}
    onDelete={() => confirmDeletion(model)}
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

  [aria-disabled='true'] {
    opacity: 0.5;
    pointer-events: none;
  }
</style>
