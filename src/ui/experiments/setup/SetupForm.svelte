<script lang="ts">
  import { untrack } from 'svelte';
  import { displayName } from '../../../engine/catalogue.ts';
  import { expandArms } from '../../../lab/experiments/arms.ts';
  import type { Experiment } from '../../../lab/experiments/experiment.ts';
  import {
    blankForm,
    formRepeating,
    gridOf,
    invalidListAdvice,
  } from '../../../lab/experiments/form.ts';
  import type { Questions } from '../../../lab/experiments/plan.ts';
  import { fileOptionsOf } from '../../../lab/experiments/planner.ts';
  import { titleOf } from '../../../lab/runs/run.ts';
  import type { FileOptions } from '../../../lab/runs/uploads.ts';
  import { findTask, TASKS } from '../../../lab/tasks/index.ts';
  import { findScorer } from '../../../lab/tasks/scorers/index.ts';
  import { ownCalibrations } from '../../../store/settings/calibrations.ts';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import { draftOf } from '../../drafts.svelte.ts';
  import { device } from '../../models/device.svelte.ts';
  import { preferences } from '../../preferences.svelte.ts';
  import { inBrowser } from '../../runs/kind.ts';
  import ModelPicker from '../../runs/ModelPicker.svelte';
  import { takePreset } from '../../runs/routes.ts';
  import RunForm from '../../runs/RunForm.svelte';
  import TaskAndLevel from '../../runs/TaskAndLevel.svelte';
  import { kind } from '../../runs/experiment-kind.ts';
  import { QuestionUpload } from './question-upload.svelte.ts';
  import QuestionUploadFields from './QuestionUploadFields.svelte';
  import Preview from './Preview.svelte';
  import StrategyPicker from './StrategyPicker.svelte';

  interface Props {
    /** The experiment to repeat, and the options with which its file was read. */
    earlier?: Experiment;
    earlierOptions: FileOptions | null;
  }

  let { earlier, earlierOptions }: Props = $props();

  const defaultModel = preferences.current.generator ?? device.offers[0].spec;
  const preset = takePreset();
  const draft = untrack(() =>
    draftOf(
      `experiment:${earlier?.id ?? 'new'}`,
      earlier ? formRepeating(earlier, inBrowser) : { ...blankForm([defaultModel]), ...preset },
      () => new QuestionUpload(),
    ),
  );
  // A form that was left with changes keeps its questions, and takes the rest of the preset.
  Object.assign(draft.fields, preset);
  const { fields: form, own: upload } = $derived(draft);

  const scorer = $derived.by(() => {
    if (form.source === 'task') return findTask(form.task).scorer;
    return form.source === 'own' ? upload.reading?.mapping.scorer : earlier!.scorer;
  });
  const grid = $derived(gridOf(form, scorer === 'sql'));
  const arms = $derived(expandArms(form.strategies, grid));
  const obstacle = $derived.by(() => {
    if (form.source === 'own' && upload.obstacle) return upload.obstacle;
    if (form.models.length === 0) return 'Choose at least one model.';
    return invalidListAdvice(form);
  });

  /** The questions, unless the planner has read them, and the options that repeat the reading. */
  function chosenQuestions(): [Questions | undefined, FileOptions | null] {
    if (form.source === 'task') return [{ task: form.task, level: form.level }, null];
    if (form.source === 'own')
      return [undefined, fileOptionsOf(upload.origin!, upload.reading!, upload)];
    const { items, databases, scorer, seed } = earlier!;
    // Another seed would draw other items from the whole file.
    const options =
      form.seed === seed && (form.limit ?? Infinity) >= items.length ? earlierOptions : null;
    return [{ name: titleOf(earlier!), set: { items, databases }, scorer }, options];
  }

  async function plan(): Promise<[Experiment, FileOptions | null]> {
    const { limit, seed, models, critic, strategies, maxTokens } = $state.snapshot(form);
    const request = { limit, seed: seed ?? 0, models, critic, strategies, maxTokens, grid };
    const [questions, fileOptions] = chosenQuestions();
    const calibrations = await ownCalibrations(models);
    const experiment = await upload.thread.api.plan({ ...request, calibrations }, questions);
    return [experiment, fileOptions];
  }
</script>

<RunForm
  {kind}
  {draft}
  {obstacle}
  {plan}
  source={{
    title: 'Questions',
    help: 'Each has a known answer, so every reply can be marked.',
    labels: {
      task: 'Built-in task',
      own: 'Your own',
      ...(earlier?.source.kind === 'file' && { same: 'As before' }),
    },
  }}
  size={{
    itemsHelp: '40 gives a first look. A gap of 5 points takes several hundred.',
    tokensLabel: 'Token limit',
    tokensHelp: 'For one answer. Left empty, it leaves room to finish.',
    defaultTokens: scorer && findScorer(scorer).maxTokens,
  }}
>
  {#snippet sourceFields()}
    {#if form.source === 'task'}
      {const task = $derived(findTask(form.task))}
      <TaskAndLevel
        tasks={TASKS}
        bind:task={form.task}
        bind:level={form.level}
        levelHelp="A strategy can only show its worth where the model gets some right and some wrong."
      />
      <Preview items={task.items({ level: form.level, seed: form.seed ?? 0, count: 2 }).items} />
      <Note>{task.provenance.replace(/\.$/, '')}. Scored by {findScorer(task.scorer).label}.</Note>
    {:else if form.source === 'own'}
      <QuestionUploadFields {upload} />
    {:else if earlier}
      <Preview items={earlier.items.slice(0, 2)} />
      <Note>
        The questions that ran from {titleOf(earlier)}, scored by {findScorer(earlier.scorer)
          .label}.
      </Note>
    {/if}
  {/snippet}

  <Section title="Models" help="Choose several to compare them. They run one after another.">
    <ModelPicker
      bind:models={form.models}
      bind:critic={form.critic}
      {earlier}
      nameOf={({ id, revision }) => displayName(id) + (revision === 'main' ? '' : `@${revision}`)}
      criticField={{
        label: 'Critic',
        help: 'It reviews and judges the answers. A second model takes more memory.',
        without: 'Each model reviews itself',
      }}
    />
  </Section>

  <Section
    title="Strategies"
    help="An arm is one strategy with one choice of settings. All arms answer the same questions."
  >
    <StrategyPicker bind:form={draft.fields} {arms} isSql={scorer === 'sql'} />
  </Section>
</RunForm>
