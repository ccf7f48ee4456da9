<script lang="ts">
  import { displayName } from '../../engine/catalogue.ts';
  import type { ModelSpec } from '../../engine/spec.ts';
  import type { Row } from '../../lab/tuning/row.ts';
  import { plural } from '../../reflection/text/words.ts';
  import type { TuningSet } from '../../store/database.ts';
  import { experimentStore } from '../../store/runs/runs.ts';
  import { addRows, deleteBuildPlan, loadBuildPlan } from '../../store/tuning/sets.ts';
  import Note from '../components/Note.svelte';
  import Select from '../components/Select.svelte';
  import Section from '../components/Section.svelte';
  import Segmented from '../components/Segmented.svelte';
  import { hasDraft } from '../drafts.svelte.ts';
  import { inBrowser } from '../runs/kind.ts';
  import { formatCount } from '../format.ts';
  import { attempt } from '../notices.svelte.ts';
  import WorkPanel from '../runs/WorkPanel.svelte';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import FromFile from './FromFile.svelte';
  import { gatherChats, gatherExperiment, type Gathered } from '../../store/tuning/gather.ts';
  import { jobs, startBuild } from './jobs.svelte.ts';

  interface Props {
    set: TuningSet;
    rows: Row[];
    student: ModelSpec;
    onChange: (changes: Partial<TuningSet>) => void;
  }

  let { set, rows, student, onChange }: Props = $props();

  const SOURCES = [
    { id: 'chats', label: 'Chats' },
    { id: 'experiment', label: 'An experiment' },
    { id: 'file', label: 'A file' },
  ] as const;

  const id = $derived(set.id);
  const plan = stored(() => loadBuildPlan.bind(null, id));
  const runs = stored(() => () => experimentStore.list());
  const experiments = $derived(runs.current?.filter(({ done }) => done > 0) ?? []);
  const job = $derived(jobs.get(id));

  const draftKey = $derived(`instructions:${id}`);
  let source: (typeof SOURCES)[number]['id'] = $derived(hasDraft(draftKey) ? 'file' : 'chats');
  let experimentId = $state<string | null>(null);
  let isBusy = $state(false);
  let outcome = $state('');

  async function gatherAndAdd(gather: () => Promise<Gathered>, whenEmpty: string): Promise<void> {
    const { rows: found, generator } = await gather();
    const added = await addRows(id, found);
    if (generator && !set.student) onChange({ student: inBrowser(generator) });
    const rest =
      added < found.length ? ` ${formatCount(found.length - added)} had been added before.` : '';
    outcome = found.length > 0 ? `${plural(added, 'row')} added.${rest}` : whenEmpty;
  }

  async function add(...what: Parameters<typeof gatherAndAdd>): Promise<void> {
    if (isBusy) return;
    [isBusy, outcome] = [true, 'Reading…'];
    if (!(await attempt('add these rows', gatherAndAdd(...what)))) outcome = '';
    isBusy = false;
  }
</script>

<Section
  title="Gather"
  help="A row is an instruction, an answer, its critique and an improved answer."
>
  {#snippet control()}
    <Segmented
      label="Source"
      options={SOURCES}
      value={source}
      onChange={(next) => ([source, outcome] = [next, ''])}
    />
  {/snippet}
  {#if source === 'chats'}
    <div class="button-row">
      <button
        class={['button', { primary: rows.length === 0 }]}
        onclick={() =>
          add(
            gatherChats,
            'No reply has been revised or rated yet. Chat a little, give some thumbs, and come back.',
          )}
      >
        Add from my chats
      </button>
    </div>
    <Note>
      Every reply that was revised or that you rated. Rows outlast their chat, and follow any thumb
      that you change there.
    </Note>
  {:else if source === 'experiment' && experiments.length === 0}
    <Note>
      There are no results yet. <a href={hrefOf('experiments')}>Run an experiment</a> with a strategy
      that reflects, and its scorer will say which revisions are better.
    </Note>
  {:else if source === 'experiment'}
    {const chosen = $derived(experimentId ?? experiments[0].id)}
    <div class="button-row">
      <Select
        hideLabel
        label="Experiment"
        options={experiments.map(
          ({ id, title, done }) => [id, `${title} (${plural(done, 'item')})`] as const,
        )}
        value={chosen}
        onChange={(next) => (experimentId = next)}
      />
      <button
        class="button primary"
        onclick={() => add(() => gatherExperiment(chosen), 'None of its items has an answer.')}
      >
        Add its results
      </button>
    </div>
    <Note>Each item gives its plain draft, and the best other answer of any strategy.</Note>
  {:else if plan.current === null}
    <FromFile {id} {draftKey} {student} onStudent={(next) => onChange({ student: next })} />
  {/if}
  {#if plan.current}
    {const { name, instructions } = $derived(plan.current)}
    {const present = $derived(new Set(rows.map((row) => row.id)))}
    {const done = $derived(instructions.filter((one) => present.has(one.id)).length)}
    {const work = $derived(job?.kind === 'build' ? job.work : undefined)}
    <WorkPanel
      heading="{formatCount(done)} of {plural(instructions.length, 'instruction')}"
      meter={{ label: 'Instructions done', done, total: instructions.length }}
      note={work
        ? `Building from ${name}. It goes on while you use chat; keep this tab open.`
        : `Every finished row is saved. Resume builds the rest of ${name}.`}
      run={work}
      nameModel={(spec) => displayName(spec.id)}
      onResume={job && !work ? null : () => startBuild(id)}
    >
      {#if !work}
        <button class="button small" onclick={() => attempt('end this build', deleteBuildPlan(id))}>
          Leave out the rest
        </button>
      {/if}
    </WorkPanel>
  {/if}
  <div role="status">{outcome}</div>
</Section>

<style>
  [role='status'] {
    font-size: 0.875rem;
    font-weight: 500;

    &:empty {
      margin-top: -0.85rem;
    }
  }
</style>
