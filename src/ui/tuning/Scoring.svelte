<script lang="ts">
  import { displayName } from '../../engine/catalogue.ts';
  import type { ModelSpec } from '../../engine/spec.ts';
  import { modelName } from '../../lab/runs/labels.ts';
  import type { Row } from '../../lab/tuning/row.ts';
  import { countRows, ROW_VIEWS } from '../../lab/tuning/selection.ts';
  import { plural } from '../../reflection/text/words.ts';
  import type { TuningSet } from '../../store/database.ts';
  import Fields from '../components/Fields.svelte';
  import Note from '../components/Note.svelte';
  import Section from '../components/Section.svelte';
  import { formatCount } from '../format.ts';
  import JobPanel from './JobPanel.svelte';
  import { jobs, startScoring } from './jobs.svelte.ts';
  import ModelSelect from './ModelSelect.svelte';

  interface Props {
    id: string;
    rows: Row[];
    student: ModelSpec;
    onChange: (changes: Partial<TuningSet>) => void;
  }

  let { id, rows, student, onChange }: Props = $props();

  const { revised, scored, selected } = $derived(countRows(rows));
  const scorers = $derived(new Set(rows.flatMap(({ scores }) => scores?.model ?? [])));
  const left = $derived(
    rows.filter((row) => ROW_VIEWS.revised.has(row) && row.scores?.model !== modelName(student))
      .length,
  );
</script>

<Section
  title="Score and select"
  help="Optional. IFD is low where the instruction makes the answer easy to predict, and r-IFD where the answer gives its instruction away. A revision is selected if its r-IFD falls and both are below 1."
>
  <Fields least="16rem">
    <ModelSelect
      label="Model to tune"
      help="The scores say what suits this model, not whether an answer is right."
      value={student}
      onChange={(next) => onChange({ student: next })}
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

<style>
  strong {
    font-weight: 500;
  }
</style>
