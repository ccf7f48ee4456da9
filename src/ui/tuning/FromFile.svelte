<script lang="ts">
  import { untrack } from 'svelte';
  import type { ModelSpec } from '../../engine/spec.ts';
  import { SCORERS } from '../../lab/tasks/scorers/index.ts';
  import type { AnswerUse, InstructionChoices } from '../../lab/tuning/instructions.ts';
  import { defaultMaxTokens } from '../../lab/tuning/job.ts';
  import { instructionOf, MAX_ROWS } from '../../lab/tuning/row.ts';
  import { plural } from '../../reflection/text/words.ts';
  import { saveBuildPlan } from '../../store/tuning/sets.ts';
  import BadRows from '../components/BadRows.svelte';
  import FaultCard from '../components/FaultCard.svelte';
  import Fields from '../components/Fields.svelte';
  import FileButton from '../components/FileButton.svelte';
  import Note from '../components/Note.svelte';
  import NumberInput from '../components/NumberInput.svelte';
  import Select from '../components/Select.svelte';
  import { withoutFlags } from '../components/upload.svelte.ts';
  import { draftOf } from '../drafts.svelte.ts';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { jobs, startBuild } from './jobs.svelte.ts';
  import ModelSelect from './ModelSelect.svelte';
  import { InstructionUpload } from './instruction-upload.svelte.ts';

  interface Props {
    id: string;
    draftKey: string;
    student: ModelSpec;
    onStudent: (spec: ModelSpec | null) => void;
  }

  let { id, draftKey, student, onStudent }: Props = $props();

  const USES: [AnswerUse, string][] = [
    ['targets', 'Right answers, to mark against'],
    ['drafts', 'First answers, to improve on'],
    ['ignore', 'Not used'],
  ];

  const draft = draftOf(
    untrack(() => draftKey),
    {
      teacher: preferences.current.critic,
      limit: null as number | null,
      maxTokens: null as number | null,
    },
    () => new InstructionUpload(),
  );
  const { fields: form, own } = draft;

  const { reading } = $derived(own);
  const defaultTokens = $derived(
    defaultMaxTokens(reading?.answers === 'targets' ? reading.mapping.scorer : undefined),
  );
  const obstacle = $derived(jobs.has(id) ? 'Pause the work on this data set first.' : own.obstacle);
  const choose = (choices: InstructionChoices): void => own.choose(choices);

  async function build(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const setId = id;
    const plan = $state.snapshot({
      name: own.name,
      instructions: reading!.instructions.slice(0, form.limit ?? undefined),
      student,
      teacher: form.teacher,
      maxTokens: form.maxTokens ?? defaultTokens,
      criticPrompt: preferences.current.criticPrompt,
    });
    if (!(await attempt('begin this build', saveBuildPlan(setId, plan)))) return;
    draft.discard();
    startBuild(setId);
  }
</script>

<form class="vstack gap-md" onsubmit={build}>
  <div class="button-row">
    <FileButton
      label="Choose a file"
      takes="file"
      onPick={(files) => own.open({ files, reference: null })}
    />
  </div>
  <Note>
    Text with one instruction a line, or Excel, CSV, TSV, JSON, JSON Lines or Parquet, with or
    without answers. It stays on this device.
  </Note>
  {#if own.fault}<FaultCard message={withoutFlags(own.fault)} />{/if}
  {#if own.columns.length > 1 || (own.fault && own.columns.length > 0)}
    {const columns = $derived(own.columns.map((name) => [name, name] as const))}
    <Fields>
      <Select
        label="Instructions"
        options={columns}
        value={reading?.mapping.input[0] ?? own.choices.input?.[0] ?? ''}
        onChange={(name) => choose({ input: [name] })}
      />
      <Select
        label="Answers"
        options={[['', 'None'], ...columns]}
        value={reading?.mapping.target ?? own.choices.target ?? ''}
        onChange={(name) =>
          choose(name ? { target: name, answers: undefined } : { answers: 'ignore' })}
      />
      {#if reading?.mapping.target}
        <Select
          label="The answers are"
          options={USES}
          value={reading.answers}
          onChange={(answers) => choose({ answers })}
        />
      {/if}
      {#if reading?.answers === 'targets'}
        <Select
          label="Scored by"
          options={SCORERS.filter(({ id }) => id !== 'sql').map(
            ({ id, label }) => [id, label] as const,
          )}
          value={reading.mapping.scorer}
          onChange={(scorer) => choose({ scorer })}
        />
      {/if}
    </Fields>
  {/if}
  {#if reading}
    <p class="truncated">
      <strong>{plural(reading.count, 'instruction')}.</strong>
      {#if reading.count > 0}The first is “{instructionOf(reading.instructions[0])}”{/if}
    </p>
    {#each reading.notices as notice, at (at)}<Note>{withoutFlags(notice)}</Note>{/each}
    {#key reading}<BadRows upload={own} />{/key}
    <Fields minWidth="16rem">
      <ModelSelect
        label="Student"
        help="The model that you mean to tune."
        value={student}
        onChange={onStudent}
      />
      <ModelSelect
        label="Teacher"
        help="It criticises each answer and rewrites it. A larger one teaches more."
        without="The student itself"
        value={form.teacher}
        onChange={(spec) => (form.teacher = spec)}
      />
      <NumberInput
        label="Most instructions"
        min={1}
        max={MAX_ROWS}
        placeholder="All"
        bind:value={form.limit}
      />
      <NumberInput
        label="Token limit"
        min={1}
        max={100_000}
        placeholder={String(defaultTokens)}
        bind:value={form.maxTokens}
      />
    </Fields>
    <div class="button-row">
      <button class="button primary" disabled={obstacle !== null}>Build rows</button>
    </div>
    {#if obstacle}<Note>{obstacle}</Note>{/if}
  {/if}
</form>
