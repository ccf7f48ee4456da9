<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import type { TuningSet } from '../../store/database.ts';
  import { deleteSet, loadRows, loadSet, updateSet } from '../../store/tuning/sets.ts';
  import ConfirmDelete from '../components/ConfirmDelete.svelte';
  import IconButton from '../components/IconButton.svelte';
  import Note from '../components/Note.svelte';
  import Page from '../components/Page.svelte';
  import { device } from '../models/device.svelte.ts';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { hrefOf, navigate } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import Adapter from './Adapter.svelte';
  import AddRows from './AddRows.svelte';
  import Exports from './Exports.svelte';
  import { jobs } from './jobs.svelte.ts';
  import RowList from './RowList.svelte';
  import Scoring from './Scoring.svelte';

  let { id }: { id: string } = $props();

  const savedSet = stored(() => loadSet.bind(null, id));
  const savedRows = stored(() => loadRows.bind(null, id));
  const [set, rows] = $derived([savedSet.current, savedRows.current]);
  let deleting = $state(false);

  function change(changes: Partial<TuningSet>): void {
    void attempt('save this data set', updateSet(id, $state.snapshot(changes)));
  }

  async function remove(): Promise<void> {
    jobs.get(id)?.work.pause();
    if (await attempt('delete this data set', deleteSet(id))) navigate('tuning');
  }
</script>

<Page title="Tuning">
  <div class="top">
    <a class="button quiet small" href={hrefOf('tuning')}><ArrowLeft size={14} /> All data sets</a>
    {#if set}
      <input
        aria-label="Name of the data set"
        maxlength="80"
        value={set.name}
        onchange={({ currentTarget }) =>
          change({ name: (currentTarget.value = currentTarget.value.trim() || set.name) })}
      />
      <IconButton icon={Trash2} label="Delete this data set" onclick={() => (deleting = true)} />
    {/if}
  </div>
  {#if set === null}
    <Note>This data set has been deleted.</Note>
  {:else if set && rows && device.profile}
    {const student = $derived(
      set.student ?? preferences.current.generator ?? device.offers[0].spec,
    )}
    <AddRows {set} {rows} {student} onChange={change} />
    {#if rows.length > 0}
      <RowList {id} {rows} />
      <Scoring {id} {rows} {student} onChange={change} />
      <Exports {set} {rows} {student} onChange={change} />
      <Adapter {set} {rows} {student} onChange={change} />
    {/if}
  {/if}
</Page>

{#if deleting}
  <ConfirmDelete title="Delete this data set?" onClose={() => (deleting = false)} onDelete={remove}>
    Its rows, edits and scores go. The chats and experiments that they came from stay.
  </ConfirmDelete>
{/if}

<style>
  .top {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: 0.5rem;
  }

  a {
    grid-column: 1 / -1;
    justify-self: start;
    margin-left: -0.6rem;
  }

  input {
    margin-left: -0.4rem;
    padding: 0.1rem 0.4rem;
    border: 0;
    border-radius: var(--radius-small);
    background: none;
    font: 600 1.5rem var(--serif);

    &:hover {
      background: var(--hover);
    }
  }
</style>
