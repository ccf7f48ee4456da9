<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { RunRow } from '../../store/database.ts';
  import type { RunStore } from '../../store/runs/runs.ts';
  import ConfirmDelete from '../components/ConfirmDelete.svelte';
  import IconButton from '../components/IconButton.svelte';
  import { liveRuns } from './runs.svelte.ts';
  import { attempt } from '../notices.svelte.ts';

  let { store, row }: { store: RunStore; row: RunRow } = $props();
  let asking = $state(false);

  function remove(): void {
    asking = false;
    liveRuns.get(row.id)?.pause();
    void attempt(`delete this ${store.noun}`, store.delete(row.id));
  }
</script>

<IconButton icon={Trash} label="Delete {row.title}" onclick={() => (asking = true)} />

{#if asking}
  <ConfirmDelete
    title="Delete this {store.noun}?"
    onClose={() => (asking = false)}
    onDelete={remove}
  >
    “{row.title}” will be gone from this browser, with all its results and traces.
  </ConfirmDelete>
{/if}
