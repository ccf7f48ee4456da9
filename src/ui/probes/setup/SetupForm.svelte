<script lang="ts">
  import { untrack } from 'svelte';
  import { findGenerator, GENERATORS } from '../../../lab/probes/generators/index.ts';
  import type { ProbeRequest, Problems } from '../../../lab/probes/plan.ts';
  import type { Probe } from '../../../lab/probes/probe.ts';
  import { PROTOCOLS } from '../../../lab/probes/protocols.ts';
  import { draftOf } from '../../drafts.svelte.ts';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import RunForm from '../../runs/RunForm.svelte';
  import ModelPicker from '../../runs/ModelPicker.svelte';
  import TaskAndLevel from '../../runs/TaskAndLevel.svelte';
  import Segmented from '../../components/Segmented.svelte';
  import ShareProbe from '../classroom/ShareProbe.svelte';
  import { kind } from '../kind.ts';
  import { baseModel } from './base-model.ts';
  import Example from './Example.svelte';
  import { obstacleIn, problemsOf, requestOf, type Form } from '../../../lab/probes/form.ts';
  import ModelQueue from './ModelQueue.svelte';
  import { OwnProblems } from './own-problems.svelte.ts';
  import OwnProblemsPicker from './OwnProblemsPicker.svelte';
  import type { Reading } from '../../../lab/probes/planner.ts';
  import PromptChoices from './PromptChoices.svelte';
  import SizeFields from './SizeFields.svelte';
  import TriggerPicker from './TriggerPicker.svelte';

  interface Props {
    /** Tells this form's draft from those of other set-ups. */
    name: string;
    /** What the form holds as it opens. */
    initial: Form;
    /** The probe that it repeats. */
    earlier?: Probe;
    /** Whether that came from a teacher. */
    isShared?: boolean;
  }

  let { name, initial, earlier, isShared }: Props = $props();

  const draft = untrack(() => draftOf(`probe:${name}`, initial, (form) => new OwnProblems(form)));
  const { fields: form, own } = $derived(draft);

  const sources = $derived([
    ...(earlier?.source.kind === 'file'
      ? [{ id: 'same', label: isShared ? 'As shared' : 'As before' } as const]
      : []),
    { id: 'task', label: 'Generated' } as const,
    { id: 'own', label: 'File or data set' } as const,
  ]);
  const found = $derived.by((): Partial<Reading> | null => {
    if (form.source === 'own') return own.reading;
    if (form.source === 'same') {
      const { protocol, problems } = problemsOf(earlier!, form);
      return { protocol, example: problems[0], count: problems.length };
    }
    const generator = findGenerator(form.task);
    const [example] = generator.problems({ level: form.level, seed: form.seed ?? 0, count: 1 });
    return { protocol: generator.protocol, example };
  });
  const protocol = $derived(found?.protocol && PROTOCOLS[found.protocol]);
  const obstacle = $derived(
    (form.source === 'own' ? (own.obstacle ?? own.lack) : null) ?? obstacleIn(form),
  );

  /** Undefined where the planner has them already. */
  function problems(): Problems | undefined {
    if (form.source === 'task') return { task: form.task, level: form.level };
    return form.source === 'same' ? problemsOf(earlier!, form) : undefined;
  }

  function plan(changes?: Pick<ProbeRequest, 'limit'>): Promise<Probe> {
    const request = { ...requestOf($state.snapshot(form)), ...changes };
    return own.thread.api.plan(request, problems());
  }
</script>

<RunForm {kind} {draft} {obstacle} plan={async () => [await plan(), null]}>
  {#snippet actions()}<ShareProbe disabled={obstacle !== null} {plan} />{/snippet}
  <Section title="Problems" help="Each has a known answer, and a chain of thought that misses it.">
    {#snippet control()}
      <Segmented
        label="Source"
        options={sources}
        value={form.source}
        onChange={(id) => (form.source = id)}
      />
    {/snippet}
    {#if form.source === 'task'}
      <TaskAndLevel
        tasks={GENERATORS}
        bind:task={form.task}
        bind:level={form.level}
        levelHelp="A model can recover only on problems that it could solve, so start a small one at level 1."
      />
    {:else if form.source === 'own'}
      <OwnProblemsPicker {own} chosen={form.reading} />
    {:else if isShared}
      <Note>The items that came with the set-up.</Note>
    {:else}
      <Note>The items that the earlier probe drew from its file.</Note>
    {/if}
    {#if found?.example && protocol}<Example problem={found.example} {protocol} {form} />{/if}
  </Section>

  <Section title="Chain and prompt"><PromptChoices bind:form={draft.fields} /></Section>

  <Section
    title="Triggers"
    help="A trigger follows the chain, and the model goes on from there. All triggers follow the same chains."
  >
    <TriggerPicker bind:form={draft.fields} />
  </Section>

  <Section title="Models" help="They load one after another, and each makes way for the next.">
    <ModelPicker
      bind:models={form.models}
      bind:critic={form.critic}
      {earlier}
      featured={[baseModel()]}
      nameOf={kind.nameModel}
      criticField={{
        label: 'Judge of explicit reflection',
        help: 'A critic model is slower, and takes more memory. You can overrule either.',
        without: 'The built-in classifier',
      }}
    />
    <ModelQueue bind:models={form.models} />
  </Section>

  <Section title="Size">
    <SizeFields bind:form={draft.fields} {protocol} available={found?.count} />
  </Section>
</RunForm>
