<script lang="ts">
  import { displayName } from '../../engine/catalogue.ts';
  import type { ModelSpec } from '../../engine/spec.ts';
  import type { Row } from '../../lab/tuning/row.ts';
  import { baseOf, lossRows, summariseLosses } from '../../lab/tuning/scoring.ts';
  import { plural } from '../../reflection/text/words.ts';
  import type { TuningSet } from '../../store/database.ts';
  import Note from '../components/Note.svelte';
  import Section from '../components/Section.svelte';
  import { specFor } from '../models/device.svelte.ts';
  import FolderField from '../models/FolderField.svelte';
  import { attempt } from '../notices.svelte.ts';
  import JobPanel from './JobPanel.svelte';
  import { jobs, startLosses } from './jobs.svelte.ts';

  interface Props {
    set: TuningSet;
    rows: Row[];
    student: ModelSpec;
    onChange: (changes: Partial<TuningSet>) => void;
  }

  let { set, rows, student, onChange }: Props = $props();

  let isComparing = $state(false);

  const models = $derived(
    set.adapter ? [baseOf(set.adapter) ?? $state.snapshot(student), set.adapter] : [],
  );
  const measurable = $derived(lossRows(rows, set.holdOut));
  const summary = $derived(summariseLosses(measurable, models));

  async function compare(): Promise<void> {
    isComparing = true;
    const begun = import('./compare.ts').then(({ compareInExperiments }) =>
      compareInExperiments(models, rows),
    );
    await attempt('begin the comparison', begun);
    isComparing = false;
  }
</script>

<Section
  title="Try the result"
  help="Open the folder that training wrote. Chat can then use it too."
>
  <FolderField onAdded={(name) => onChange({ adapter: specFor(name) })} />
  {#if set.adapter}
    {#if summary.n > 0}
      <table aria-label="Loss">
        <thead>
          <tr>
            <th scope="col">Loss, in nats a token</th>
            <th scope="col">Original answers</th>
            <th scope="col">Revised answers</th>
          </tr>
        </thead>
        <tbody>
          {#each summary.models as { original, revised }, at (at)}
            <tr>
              <th scope="row">{displayName(models[at].id)}</th>
              <td>{original.toFixed(3)}</td>
              <td>{revised.toFixed(3)}</td>
            </tr>
          {/each}
        </tbody>
      </table>
      <Note>
        On {plural(summary.n, set.holdOut ? 'held-out row' : 'row')} whose revision is known to be better.
        Training should lower the loss on revised answers. It may fall on the originals too, where they
        share words.
        {#if !set.holdOut}On rows that it was trained on, a fall may be mere memory.{/if}
      </Note>
    {:else if measurable.length === 0}
      <Note>
        No {set.holdOut ? 'held-out ' : ''}row has a revision that is known to be better, so there
        is no loss to measure.
      </Note>
    {/if}
    <JobPanel id={set.id} kind="loss" />
    <div class="button-row">
      {#if summary.n < measurable.length}
        <button
          class="button"
          disabled={jobs.has(set.id)}
          onclick={() => startLosses(set.id, models, set.holdOut)}
        >
          Measure the loss
        </button>
      {/if}
      <button class="button primary" disabled={isComparing} onclick={compare}>
        Compare {displayName(set.adapter.id)} with {displayName(models[0].id)}
      </button>
    </div>
  {/if}
</Section>

<style>
  table {
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
    text-align: end;
  }

  th,
  td {
    padding: 0.4rem 0 0.4rem 0.75rem;
    border-bottom: 1px solid var(--line);
    font-weight: 500;
  }

  th:first-child {
    padding-left: 0;
    text-align: start;
    overflow-wrap: anywhere;
  }

  [scope='col'] {
    color: var(--ink-soft);
    font-size: 0.75rem;
    font-weight: 600;
  }
</style>
