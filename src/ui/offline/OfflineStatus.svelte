<!-- @component Each thing that working offline needs: whether it is here, and a way to get it. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import type { Snippet } from 'svelte';
  import { displayName } from '../../engine/catalogue.ts';
  import { EMBEDDER_MEGABYTES } from '../../engine/external/embeddings/spec.ts';
  import { storeEmbedder } from '../../engine/hosts/browser/embedder.ts';
  import type { ModelSpec } from '../../engine/spec.ts';
  import { formatBytes } from '../../store/bytes.ts';
  import { bytesOf, nameParts } from '../../store/offline/inventory.ts';
  import { activateUpdate } from '../../store/offline/registration.ts';
  import Meter from '../components/Meter.svelte';
  import { embedder } from '../memory/embedder.svelte.ts';
  import { pool } from '../models/shared-pool.ts';
  import { notices } from '../notices.svelte.ts';
  import { layout } from '../shell/navigation.svelte.ts';
  import { readiness, type ChosenModel } from './readiness.svelte.ts';
  import { isWorking, reloadWhenIdle, STILL_WORKING } from './reload.ts';
  import OfflineLabel from './OfflineLabel.svelte';

  interface Action {
    label: string;
    run: () => void;
  }

  // Every browser on an iPhone names Apple as its vendor, and evicts sites as Safari does.
  const evictsUnusedSites =
    navigator.vendor.startsWith('Apple') && !matchMedia('(display-mode: standalone)').matches;

  readiness.watch();

  const { app, isStoring, fault } = $derived(readiness);
  const hasApp = $derived(app.status === 'checked' && app.missing.length === 0);
  const appAction = $derived.by(() => {
    if (hasApp || isStoring || app.status === 'unknown') return null;
    return app.status === 'other-version'
      ? { label: 'Reload', run: () => reloadWhenIdle(activateUpdate) }
      : { label: 'Store the app', run: () => readiness.storeApp() };
  });

  function modelAction({ slot, spec, isStored }: ChosenModel): Action | null {
    if (!spec) return { label: 'Choose a model', run: () => (layout.dialog = 'models') };
    if (isStored || slot.state.status === 'loading') return null;
    return { label: 'Get the rest', run: () => reloadModel(slot, spec) };
  }

  /** A model that is in memory keeps working without its files, so only a new load fetches them. */
  async function reloadModel(slot: ChosenModel['slot'], spec: ModelSpec): Promise<void> {
    if (slot.state.status === 'ready' && (await isWorking())) {
      notices.set(STILL_WORKING, { tone: 'info' });
      return;
    }
    pool.unload(spec);
    await slot.load(spec);
  }

  // A failed download shows in the embedder's state.
  const embedderAction = $derived(
    embedder.isStored === false && embedder.state.status !== 'loading'
      ? { label: 'Download it', run: () => storeEmbedder().catch(() => {}) }
      : null,
  );

  let isPersistent = $state(false);
  let wasAsked = $state(false);

  // The app also asks whenever a model has loaded.
  $effect(() => {
    void readiness.verdict;
    void navigator.storage?.persisted().then((answer) => (isPersistent = answer));
  });

  async function askToPersist(): Promise<void> {
    isPersistent = (await navigator.storage?.persist()) ?? false;
    wasAsked = true;
  }
</script>

{#snippet requirement(name: string, isMet: boolean, action: Action | null, details: Snippet)}
  <li aria-label={name}>
    {#if isMet}
      <CircleCheck size={17} color="var(--revision)" />
    {:else}
      <CircleDashed size={17} color="var(--doubt)" />
    {/if}
    <div class="vstack gap-xs text-sm muted break-words">
      <strong class="text-md">{name}</strong>
      {@render details()}
    </div>
    {#if action}<button class="button small" onclick={action.run}>{action.label}</button>{/if}
  </li>
{/snippet}

{#snippet appDetails()}
  {#if app.status === 'checked'}
    {const total = $derived(bytesOf(app.files))}
    {const missing = $derived(bytesOf(app.missing))}
    {#if hasApp}
      <span>
        All {app.files.length} files are here ({formatBytes(total)}), with every screen and lesson,
        both engines, SQL and Python.
      </span>
    {:else}
      <span>Still missing ({formatBytes(missing)}): {nameParts(app.missing)}.</span>
      {#if isStoring}<Meter label="Storing the app" done={total - missing} {total} />{/if}
    {/if}
  {:else if app.status === 'other-version'}
    <span>This tab runs another version than the one that is stored.</span>
  {:else if app.status === 'no-worker'}
    <span>It is not stored in this browser, so it needs the network to start.</span>
  {/if}
  {#if fault && !hasApp}<span class="text-danger" role="alert">{fault}</span>{/if}
{/snippet}

{#snippet embedderDetails()}
  {const { state: current, isStored } = $derived(embedder)}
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
{/snippet}

{#snippet storageDetails()}
  <span role="status">
    {#if isPersistent}
      The browser has agreed to keep the app, models and chats until you remove them.
    {:else if wasAsked}
      The browser said no. It is more likely to agree once you install or bookmark the app.
    {:else}
      Optional. Without it, a browser that is short of space may drop what is stored here.
    {/if}
    {#if evictsUnusedSites}
      Safari erases a site’s models and chats after seven days of browsing without a visit. To
      prevent that, add the app to your Home Screen or Dock. It starts empty there, so make a backup
      first.
    {/if}
  </span>
{/snippet}

<div class="status surface" role="group" aria-label="Offline use">
  <p class="hstack" role="status"><OfflineLabel size={18} /></p>
  <ul class="plain-list">
    {@render requirement('The app', hasApp, appAction, appDetails)}
    {#each readiness.chosenModels as chosen (chosen.slot.role)}
      {const { slot, spec, isStored } = $derived(chosen)}
      {const name = $derived(slot.role === 'critic' ? 'The critic' : 'The generator')}
      {#snippet modelDetails()}
        <span>
          {#if !spec}
            No model is chosen.
          {:else if isStored}
            All of {displayName(spec.id)} is here.
          {:else if slot.state.status === 'loading'}
            {displayName(spec.id)} is on its way.
          {:else}
            Some or all of {displayName(spec.id)} is missing.
            {#if slot.state.status === 'failed'}{slot.state.fault.message}{/if}
          {/if}
        </span>
      {/snippet}
      {@render requirement(name, isStored, modelAction(chosen), modelDetails)}
    {/each}
    {@render requirement(
      'The search model',
      embedder.isStored === true,
      embedderAction,
      embedderDetails,
    )}
    {@render requirement(
      'Lasting storage',
      isPersistent,
      isPersistent ? null : { label: 'Ask for it', run: askToPersist },
      storageDetails,
    )}
  </ul>
</div>

<style>
  .status {
    padding: 0 1.15rem 0.2rem;
  }

  p {
    margin: 0.85rem 0;
    font-weight: 600;
  }

  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: start;
    gap: 0.65rem;
    padding-block: 0.7rem;
    border-top: 1px solid var(--line);

    > :global(svg) {
      margin-top: 0.15rem;
    }
  }

  strong {
    color: var(--ink);
    font-weight: 500;
  }
</style>
