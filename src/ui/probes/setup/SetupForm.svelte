<script lang="ts">
  import { untrack } from 'svelte';
  import {
    blankForm,
    formRepeating,
    maxContinuations,
    obstacleIn,
    problemsOf,
    requestOf,
    type Form,
  } from '../../../lab/probes/form.ts';
  import { findGenerator, GENERATORS } from '../../../lab/probes/generators/index.ts';
  import type { ProbeRequest, Problems } from '../../../lab/probes/plan.ts';
  import type { Reading } from '../../../lab/probes/planner.ts';
  import type { Probe } from '../../../lab/probes/probe.ts';
  import { PROTOCOLS } from '../../../lab/probes/protocols.ts';
  import { DEFAULT_TASK_ITEMS } from '../../../lab/runs/run.ts';
  import { plural } from '../../../reflection/text/words.ts';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import { draftOf } from '../../drafts.svelte.ts';
  import { specFor } from '../../models/device.svelte.ts';
  import { preferences } from '../../preferences.svelte.ts';
  import { inBrowser } from '../../runs/kind.ts';
  import ModelPicker from '../../runs/ModelPicker.svelte';
  import RunForm from '../../runs/RunForm.svelte';
  import TaskAndLevel from '../../runs/TaskAndLevel.svelte';
  import ShareProbe from '../classroom/ShareProbe.svelte';
  import { kind } from '../kind.ts';
  import Example from './Example.svelte';
  import ModelQueue from './ModelQueue.svelte';
  import { ProblemUpload } from './problem-upload.svelte.ts';
  import ProblemUploadFields from './ProblemUploadFields.svelte';
  import PromptFields from './PromptFields.svelte';

  interface Props {
    /** The probe that the form repeats. */
    earlier?: Probe;
    /** A teacher's set-up: the name of its draft, and the form that it fills in. */
    shared?: { name: string; form: Form };
  }

  let { earlier, shared }: Props = $props();

  // The paper studies base models, so one is offered by default.
  const baseModel = specFor({ id: 'HuggingFaceTB/SmolLM2-135M', revision: 'main' });

  const draft = untrack(() => {
    const initial = earlier
      ? formRepeating(earlier, inBrowser)
      : blankForm([preferences.current.generator ?? baseModel]);
    const name = shared?.name ?? earlier?.id ?? 'new';
    return draftOf(`probe:${name}`, shared?.form ?? initial, (form) => new ProblemUpload(form));
  });
  const { fields: form, own: upload } = $derived(draft);

  const found = $derived.by((): Partial<Reading> | null => {
    if (form.source === 'own') return upload.reading;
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
    (form.source === 'own' ? (upload.obstacle ?? upload.missingChains) : null) ?? obstacleIn(form),
  );

  /** Returns undefined for an upload, which the planner has already read. */
  function problems(): Problems | undefined {
    if (form.source === 'task') return { task: form.task, level: form.level };
    return form.source === 'same' ? problemsOf(earlier!, form) : undefined;
  }

  function plan(changes?: Pick<ProbeRequest, 'limit'>): Promise<Probe> {
    const request = { ...requestOf($state.snapshot(form)), ...changes };
    return upload.thread.api.plan(request, problems());
  }
</script>

<RunForm
  {kind}
  {draft}
  {obstacle}
  plan={async () => [await plan(), null]}
  source={{
    title: 'Problems',
    help: 'Each has a known answer, and a chain of thought that misses it.',
    labels: {
      task: 'Generated',
      own: 'File or data set',
      ...(earlier?.source.kind === 'file' && { same: shared ? 'As shared' : 'As before' }),
    },
  }}
  size={{
    itemsHelp: '20 gives a first look. A gain of 5 points takes several hundred.',
    tokensLabel: 'New tokens',
    tokensHelp: `After each trigger. Left empty, it is the published limit${protocol ? `, ${protocol.maxTokens}` : ''}.`,
    defaultTokens: protocol?.maxTokens,
  }}
>
  {#snippet actions()}<ShareProbe disabled={obstacle !== null} {plan} />{/snippet}

  {#snippet sourceFields()}
    {#if form.source === 'task'}
      <TaskAndLevel
        tasks={GENERATORS}
        bind:task={form.task}
        bind:level={form.level}
        levelHelp="A model can recover only on problems that it could solve, so start a small one at level 1."
      />
    {:else if form.source === 'own'}
      <ProblemUploadFields {upload} chosen={form.reading} />
    {:else if shared}
      <Note>The items that came with the set-up.</Note>
    {:else}
      <Note>The items that the earlier probe drew from its file.</Note>
    {/if}
    {#if found?.example && protocol}<Example problem={found.example} {protocol} {form} />{/if}
  {/snippet}

  <PromptFields bind:form={draft.fields} />

  <Section title="Models" help="They load one after another, and each makes way for the next.">
    <ModelPicker
      bind:models={form.models}
      bind:critic={form.critic}
      {earlier}
      featured={[baseModel]}
      nameOf={kind.nameModel}
      criticField={{
        label: 'Judge of explicit reflection',
        help: 'A critic model is slower, and takes more memory. You can overrule either.',
        without: 'The built-in classifier',
      }}
    />
    <ModelQueue bind:models={form.models} />
  </Section>

  {#snippet sizeNote()}
    {#if protocol}
      {const items = $derived(
        Math.min(form.limit ?? found?.count ?? DEFAULT_TASK_ITEMS, found?.count ?? Infinity),
      )}
      {const continuations = $derived(maxContinuations(form, items))}
      {const tokens = $derived(continuations * (form.maxTokens ?? protocol.maxTokens))}
      {const suffix = $derived(form.reflection === 'self' ? ', after its own attempts' : '')}
      <Note>
        Each model writes up to {plural(continuations, 'continuation')}, or {plural(
          tokens,
          'token',
        )}{suffix}.
      </Note>
    {/if}
  {/snippet}
</RunForm>
