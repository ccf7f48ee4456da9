<script lang="ts">
  import { tick, untrack } from 'svelte';
  import { isInAnyExport } from '../../lab/tuning/trl.ts';
  import {
    applyEdit,
    instructionOf,
    withUserPreference,
    type Edit,
    type Row,
  } from '../../lab/tuning/row.ts';
  import { messageOf } from '../../engine/fault.ts';
  import { draftOf } from '../drafts.svelte.ts';
  import Labelled from '../components/Labelled.svelte';
  import Note from '../components/Note.svelte';
  import Select from '../components/Select.svelte';
  import Modal from '../components/Modal.svelte';

  interface Props {
    row: Row;
    draftKey: string;
    /** Resolves with whether the change was saved. */
    onSave: (how: (row: Row) => Row) => Promise<boolean>;
    onClose: () => void;
  }

  let { row, draftKey, onSave, onClose }: Props = $props();

  /** The verdicts are absent unless the user has given them here. */
  type Fields = Edit & { isBetter?: boolean; answerGood?: Row['answerGood'] };

  const VERDICTS: [Row['answerGood'], string][] = [
    [true, 'Good'],
    [false, 'Bad'],
    [null, 'Not rated'],
  ];
  const FIELDS: [keyof Edit, string, number][] = [
    ['instruction', 'Instruction', 2],
    ['answer', 'Answer', 4],
    ['critique', 'Critique', 2],
    ['improved', 'Improved answer', 4],
  ];

  const draft = untrack(() =>
    draftOf<Fields>(draftKey, {
      instruction: instructionOf(row),
      answer: row.answer,
      critique: row.critique,
      improved: row.improved ?? '',
    }),
  );
  const edit = draft.fields;
  let question = $state<HTMLElement>();
  let isAsking = $state(false);

  function applied(to: Row): Row {
    const { isBetter, answerGood } = edit;
    const next = { ...applyEdit(to, edit), ...(answerGood !== undefined && { answerGood }) };
    return isBetter === undefined ? next : withUserPreference(next, isBetter);
  }

  const result = $derived.by(() => {
    try {
      return { next: applied(row) };
    } catch (error) {
      return { mistake: messageOf(error) };
    }
  });

  function finish(): void {
    draft.discard();
    onClose();
  }

  async function leave(): Promise<void> {
    if (!draft.isChanged) return finish();
    isAsking = true;
    await tick();
    question?.scrollIntoView({ block: 'center' });
  }

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (await onSave(applied)) finish();
  }
</script>

<Modal title="Edit this row" onClose={leave}>
  <form class="vstack gap-md" onsubmit={submit}>
    {#each FIELDS as [field, label, rows] (field)}
      <Labelled {label}>
        {#snippet children(control)}
          <textarea {...control} {rows} dir="auto" bind:value={edit[field]}></textarea>
        {/snippet}
      </Labelled>
    {/each}
    <Select
      label="Verdict on the answer"
      options={VERDICTS}
      value={(result.next ?? row).answerGood}
      onChange={(good) => (edit.answerGood = good)}
    />
    <label>
      <input
        type="checkbox"
        disabled={!result.next?.improved}
        bind:checked={() => Boolean(result.next?.betterBy.length), (now) => (edit.isBetter = now)}
      />
      The improved answer is better
    </label>
    <Note>
      A change to the instruction or an answer clears the scores, and what a check or a scorer said.
      {#if result.next && !isInAnyExport(result.next)}As it stands, no export holds this row.{/if}
    </Note>
    {#if result.mistake}<Note mistake>{result.mistake}</Note>{/if}
    {#if isAsking}
      <div bind:this={question}>
        <Note mistake>Your changes are not saved. Save them, or discard them?</Note>
      </div>
    {/if}
    <div class="button-row">
      <button class="button primary" disabled={!result.next}>Save</button>
      <button type="button" class="button" onclick={finish}>
        {draft.isChanged ? 'Discard changes' : 'Cancel'}
      </button>
    </div>
  </form>
</Modal>

<style>
  textarea {
    resize: vertical;
  }
</style>
