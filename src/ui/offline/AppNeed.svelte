<script lang="ts">
  import { formatBytes } from '../../store/bytes.ts';
  import Meter from '../components/Meter.svelte';
  import Need from './Need.svelte';
  import { readiness } from './readiness.svelte.ts';
  import { activateUpdate, reloadWhenIdle } from './service-worker.ts';
  import { bytesOf, nameParts } from '../../store/offline/inventory.ts';

  const { app, isStoring, fault } = $derived(readiness);
  const isMet = $derived(app.status === 'checked' && app.missing.length === 0);
  const action = $derived.by(() => {
    if (isMet || isStoring || app.status === 'unknown') return null;
    return app.status === 'other-version'
      ? { label: 'Reload', run: () => reloadWhenIdle(activateUpdate) }
      : { label: 'Store the app', run: () => readiness.storeApp() };
  });
</script>

<Need name="The app" {isMet} {action}>
  {#if app.status === 'checked'}
    {const total = $derived(bytesOf(app.files))}
    {const lacking = $derived(bytesOf(app.missing))}
    {#if isMet}
      <span>
        All {app.files.length} files are here ({formatBytes(total)}), with every screen and lesson,
        both engines, SQL and Python.
      </span>
    {:else}
      <span>Still missing ({formatBytes(lacking)}): {nameParts(app.missing)}.</span>
      {#if isStoring}<Meter label="Storing the app" done={total - lacking} {total} />{/if}
    {/if}
  {:else if app.status === 'other-version'}
    <span>This tab runs another version than the one that is stored.</span>
  {:else if app.status === 'no-worker'}
    <span>It is not stored in this browser, so it needs the network to start.</span>
  {/if}
  {#if fault && !isMet}<span class="fault" role="alert">{fault}</span>{/if}
</Need>

<style>
  .fault {
    color: var(--danger);
  }
</style>
