<script lang="ts">
  import { untrack } from 'svelte';
  import { edited, instructionOf, type Edit, type Row } from '../../lab/tuning/row.ts';
  import { messageOf } from '../../engine/fault.ts';
  import Labelled from '../experiments/parts/Labelled.svelte';
  import Note from '../experiments/parts/Note.svelte';
  import Modal from '../parts/Modal.svelte';

  interface Props {
    row: Row;
    /** `isBetter` is null unless the person said so either way. */
    onSave: (edit: Edit, isBetter: boolean | null) => void;
    onClose: () => void;
  }

  let { row, onSave, onClose }: Props = $props();

  const FIELDS: [keyof Edit, string, number][] = [
    ['instruction', 'Instruction', 2],
    ['answer', 'Answer', 4],
    ['critique', 'Critique', 2],
    ['improved', 'Improved answer', 4],
  ];

  const edit = $state<Edit>(
    untrack(() => ({
      instruction: instructionOf(row),
      answer: row.answer,
      critique: row.critique,
      improved: row.improved ?? '',
    })),
  );
  let isBetter = $state<boolean | null>(null);

  const result = $derived.by(() => {
    try {
      return { next: edited(row, edit) };
    } catch (error) {
      return { mistake: messageOf(error) };
    }
  });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    onSave({ ...edit }, isBetter);
  }
</script>

<Modal title="Edit this row" {onClose}>
  <form onsubmit={submit}>
    {#each FIELDS as [field, label, rows] (field)}
      <Labelled {label}>
        {#snippet children(control)}
          <textarea {...control} {rows} dir="auto" bind:value={edit[field]}></textarea>
        {/snippet}
      </Labelled>
    {/each}
    <label>
      <input
        type="checkbox"
        disabled={!result.next?.improved}
        bind:checked={
          () => isBetter ?? Boolean(result.next?.betterBy.length), (now) => (isBetter = now)
        }
      />
      The improved answer is better
    </label>
    <Note>
      A change to the instruction or an answer clears the row's scores and earlier verdicts.
    </Note>
    {#if result.mistake}<Note mistake>{result.mistake}</Note>{/if}
    <div class="button-row">
      <button class="button primary" disabled={!result.next}>Save</button>
      <button type="button" class="button" onclick={onClose}>Cancel</button>
    </div>
  </form>
</Modal>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.75rem;
  }

  textarea {
    resize: vertical;
  }
</style>
