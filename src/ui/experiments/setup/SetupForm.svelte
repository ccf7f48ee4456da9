<script lang="ts">
  import { untrack } from 'svelte';
  import { displayName } from '../../../engine/catalogue.ts';
  import { expandArms } from '../../../lab/experiments/arms.ts';
  import type { Experiment } from '../../../lab/experiments/experiment.ts';
  import { blankForm, formRepeating, gridOf, mistypedIn } from '../../../lab/experiments/form.ts';
  import { DEFAULT_TASK_ITEMS, type Questions } from '../../../lab/experiments/plan.ts';
  import { fileOptionsOf } from '../../../lab/experiments/planner.ts';
  import { titleOf } from '../../../lab/runs/run.ts';
  import type { FileOptions } from '../../../lab/runs/uploads.ts';
  import { LIMITS } from '../../../lab/tasks/files/table.ts';
  import { findTask } from '../../../lab/tasks/index.ts';
  import { findScorer } from '../../../lab/tasks/scorers/index.ts';
  import Fields from '../../components/Fields.svelte';
  import Note from '../../components/Note.svelte';
  import NumberInput from '../../components/NumberInput.svelte';
  import Section from '../../components/Section.svelte';
  import Segmented from '../../components/Segmented.svelte';
  import { draftOf } from '../../drafts.svelte.ts';
  import { device } from '../../models/device.svelte.ts';
  import { preferences } from '../../preferences.svelte.ts';
  import { inBrowser } from '../../runs/kind.ts';
  import ModelPicker from '../../runs/ModelPicker.svelte';
  import { takePreset } from '../../runs/routes.ts';
  import RunForm from '../../runs/RunForm.svelte';
  import SeedInput from '../../runs/SeedInput.svelte';
  import { kind } from '../kind.ts';
  import { ownCalibrations } from './own-calibrations.ts';
  import { OwnQuestions } from './own-questions.svelte.ts';
  import OwnQuestionsPicker from './OwnQuestionsPicker.svelte';
  import Preview from './Preview.svelte';
  import StrategyPicker from './StrategyPicker.svelte';
  import TaskPicker from './TaskPicker.svelte';

  interface Props {
    /** The experiment to repeat, and the options with which its file was read. */
    earlier?: Experiment;
    earlierOptions: FileOptions | null;
  }

  let { earlier, earlierOptions }: Props = $props();

  const usualModel = preferences.current.generator ?? device.offers[0].spec;
  const preset = takePreset();
  const draft = untrack(() =>
    draftOf(
      `experiment:${earlier?.id ?? 'new'}`,
      earlier ? formRepeating(earlier, inBrowser) : { ...blankForm([usualModel]), ...preset },
      () => new OwnQuestions(),
    ),
  );
  // A form that was left with changes keeps its questions, and takes the rest of the preset.
  Object.assign(draft.fields, preset);
  const { fields: form, own } = $derived(draft);

  const sources = $derived([
    ...(earlier?.source.kind === 'file' ? [{ id: 'same', label: 'As before' } as const] : []),
    { id: 'task', label: 'Built-in task' } as const,
    { id: 'own', label: 'Your own' } as const,
  ]);
  const scorer = $derived.by(() => {
    if (form.source === 'task') return findTask(form.task).scorer;
    return form.source === 'own' ? own.reading?.mapping.scorer : earlier!.scorer;
  });
  const grid = $derived(gridOf(form, scorer === 'sql'));
  const arms = $derived(expandArms(form.strategies, grid));
  const obstacle = $derived.by(() => {
    if (form.source === 'own' && own.obstacle) return own.obstacle;
    if (form.models.length === 0) return 'Choose at least one model.';
    return mistypedIn(form);
  });

  /** The questions, unless the planner has them already, and the options that name them. */
  function source(): [Questions | undefined, FileOptions | null] {
    if (form.source === 'task') return [{ task: form.task, level: form.level }, null];
    if (form.source === 'own') return [undefined, fileOptionsOf(own.origin!, own.reading!, own)];
    const { items, databases, scorer, seed } = earlier!;
    // Another seed would draw other items from the whole file.
    const options =
      form.seed === seed && (form.limit ?? Infinity) >= items.length ? earlierOptions : null;
    return [{ name: titleOf(earlier!), set: { items, databases }, scorer }, options];
  }

  async function plan(): Promise<[Experiment, FileOptions | null]> {
    const { limit, seed, models, critic, strategies, maxTokens } = $state.snapshot(form);
    const request = { limit, seed: seed ?? 0, models, critic, strategies, maxTokens, grid };
    const [questions, fileOptions] = source();
    const calibrations = await ownCalibrations(models);
    const experiment = await own.thread.api.plan({ ...request, calibrations }, questions);
    return [experiment, fileOptions];
  }
</script>

<RunForm {kind} {draft} {obstacle} {plan}>
  <Section title="Questions" help="Each has a known answer, so every reply can be marked.">
    {#snippet control()}
      <Segmented
        label="Source"
        options={sources}
        value={form.source}
        onChange={(id) => (form.source = id)}
      />
    {/snippet}
    {#if form.source === 'task'}
      <TaskPicker bind:form={draft.fields} />
    {:else if form.source === 'own'}
      <OwnQuestionsPicker {own} />
    {:else if earlier}
      <Preview items={earlier.items.slice(0, 2)} />
      <Note>
        The questions that ran from {titleOf(earlier)}, scored by {findScorer(earlier.scorer)
          .label}.
      </Note>
    {/if}
  </Section>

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

  <Section title="Size">
    <Fields>
      <NumberInput
        label="Items"
        help="40 gives a first look. A gap of 5 points takes several hundred."
        min={1}
        max={LIMITS.rows}
        placeholder={form.source === 'task' ? String(DEFAULT_TASK_ITEMS) : 'All'}
        bind:value={form.limit}
      />
      <NumberInput
        label="Token limit"
        help="For one answer. Left empty, it leaves room to finish."
        min={1}
        max={100_000}
        placeholder={scorer && String(findScorer(scorer).maxTokens)}
        bind:value={form.maxTokens}
      />
      <SeedInput bind:value={form.seed} />
    </Fields>
  </Section>
</RunForm>
