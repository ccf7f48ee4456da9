<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import { displayName } from '../../engine/catalogue.ts';
  import type { ModelSpec } from '../../engine/spec.ts';
  import { countRows, type Row } from '../../lab/tuning/row.ts';
  import { countUnscored } from '../../lab/tuning/scoring.ts';
  import { plural } from '../../reflection/text/words.ts';
  import type { TuningSet } from '../../store/database.ts';
  import { deleteSet, loadRows, loadSet, updateSet } from '../../store/tuning/sets.ts';
  import ConfirmDelete from '../components/ConfirmDelete.svelte';
  import Fields from '../components/Fields.svelte';
  import IconButton from '../components/IconButton.svelte';
  import Note from '../components/Note.svelte';
  import Page from '../components/Page.svelte';
  import Section from '../components/Section.svelte';
  import { formatCount } from '../format.ts';
  import { device } from '../models/device.svelte.ts';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { hrefOf, navigate } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import Adapter from './Adapter.svelte';
  import AddRows from './AddRows.svelte';
  import Exports from './Exports.svelte';
  import JobPanel from './JobPanel.svelte';
  import { jobs, startScoring } from './jobs.svelte.ts';
  import ModelSelect from './ModelSelect.svelte';
  import RowList from './RowList.svelte';

  let { id }: { id: string } = $props();

  const savedSet = stored(() => loadSet.bind(null, id));
  const savedRows = stored(() => loadRows.bind(null, id));
  const [set, rows] = $derived([savedSet.current, savedRows.current]);
  let isDeleting = $state(false);

  function change(changes: Partial<TuningSet>): void {
    void attempt('save this data set', updateSet(id, $state.snapshot(changes)));
  }

  async function remove(): Promise<void> {
    jobs.get(id)?.work.pause();
    if (await attempt('delete this data set', deleteSet(id))) navigate('tuning');
  }
</script>

{#snippet scoring(rows: Row[], student: ModelSpec)}
  {const { revised, scored, selected } = $derived(countRows(rows))}
  {const scorers = $derived(new Set(rows.flatMap(({ scores }) => scores?.model ?? [])))}
  {const left = $derived(countUnscored(rows, student))}
  <Section
    title="Score and select"
    help="Optional. IFD is low where the instruction makes the answer easy to predict, and r-IFD where the answer gives its instruction away. A revision is selected if its r-IFD falls and both are below 1."
  >
    <Fields minWidth="16rem">
      <ModelSelect
        label="Model to tune"
        help="The scores say what suits this model, not whether an answer is right."
        value={student}
        onChange={(next) => change({ student: next })}
      />
    </Fields>
    <JobPanel {id} kind="score" />
    {#if left > 0 && jobs.get(id)?.kind !== 'score'}
      <div class="button-row">
        <button
          class="button"
          disabled={jobs.has(id)}
          onclick={() => startScoring(id, $state.snapshot(student))}
        >
          Score {plural(left, 'row')}
        </button>
      </div>
    {/if}
    {#if revised === 0}
      <Note>No row has a revision to score.</Note>
    {:else if scored > 0}
      <strong>
        The rule selects {formatCount(selected)} of {plural(scored, 'row')} scored by
        {[...scorers].map(displayName).join(' and ')}.
      </strong>
    {/if}
  </Section>
{/snippet}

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
      <IconButton icon={Trash2} label="Delete this data set" onclick={() => (isDeleting = true)} />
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
      {@render scoring(rows, student)}
      <Exports {set} {rows} {student} onChange={change} />
      <Adapter {set} {rows} {student} onChange={change} />
    {/if}
  {/if}
</Page>

{#if isDeleting}
  <ConfirmDelete
    title="Delete this data set?"
    onClose={() => (isDeleting = false)}
    onDelete={remove}
  >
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

  strong {
    font-weight: 500;
  }
</style>
