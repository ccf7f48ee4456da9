<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { RunRow, RunStore } from '../../../store/runs.ts';
  import { attempt } from '../../notices.svelte.ts';
  import IconButton from '../../parts/IconButton.svelte';
  import Modal from '../../parts/Modal.svelte';
  import { liveRuns } from '../run/runs.svelte.ts';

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
  <Modal title="Delete this {store.noun}?" shape="narrow" onClose={() => (asking = false)}>
    <span>“{row.title}” will be gone from this browser, with all its results and traces.</span>
    <div class="button-row" style:--accent="var(--danger)" style:justify-content="end">
      <button class="button" onclick={() => (asking = false)}>Keep it</button>
      <button class="button primary" onclick={remove}>Delete</button>
    </div>
  </Modal>
{/if}

<style>
  span {
    overflow-wrap: anywhere;
  }
</style>
