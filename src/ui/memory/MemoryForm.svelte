<script lang="ts">
  import { untrack } from 'svelte';
  import { MAX_MEMORY_LENGTH, type MemoryEntry } from '../../reflection/retrieval/memory.ts';
  import { prepareRecall } from '../../store/memory/recall.ts';
  import Labelled from '../components/Labelled.svelte';
  import Note from '../components/Note.svelte';
  import { draftOf } from '../drafts.svelte.ts';
  import { formatCount } from '../format.ts';
  import { attempt } from '../notices.svelte.ts';

  type Entry = Omit<MemoryEntry, 'cause'>;

  interface Props {
    draftKey: string;
    entry?: Entry;
    save: (entry: Entry) => Promise<void>;
    onClose: () => void;
  }

  let { draftKey, entry, save, onClose }: Props = $props();

  // Another tab's change must not overwrite what is being typed here.
  const draft = untrack(() =>
    draftOf(draftKey, { question: entry?.question ?? '', text: entry?.text ?? '' }),
  );
  const { question, text } = $derived(draft.fields);
  let isSaving = $state(false);

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    isSaving = true;
    const saved = await attempt(
      'save this memory',
      save({ question: question.trim(), text: text.trim() }),
    );
    isSaving = false;
    if (!saved) return;
    void prepareRecall();
    close();
  }

  function close(): void {
    draft.discard();
    onClose();
  }
</script>

<form class="vstack gap-md" onsubmit={submit}>
  <Labelled
    label="When I ask"
    help="One question, as you would put it. Other wordings are found too."
  >
    {#snippet children(control)}
      <textarea
        {...control}
        rows="2"
        dir="auto"
        placeholder="e.g. Which day is the recycling collected?"
        bind:value={draft.fields.question}
        {@attach (field) => field.focus()}></textarea>
    {/snippet}
  </Labelled>
  <Labelled label="Remember" help="A short, whole sentence works best.">
    {#snippet children(control)}
      <textarea
        {...control}
        rows="2"
        dir="auto"
        placeholder="e.g. It is collected on Thursdays."
        bind:value={draft.fields.text}></textarea>
    {/snippet}
  </Labelled>
  {#if text.length > MAX_MEMORY_LENGTH}
    <Note mistake>The model reads only the first {formatCount(MAX_MEMORY_LENGTH)} characters.</Note>
  {/if}
  <div class="button-row">
    <button class="button primary small" disabled={isSaving || !question.trim() || !text.trim()}>
      Save
    </button>
    <button type="button" class="button small" onclick={close}>Cancel</button>
  </div>
</form>

<style>
  textarea {
    /* Below 16px, iOS zooms in on the field. */
    font-size: 1rem;
    resize: vertical;
  }
</style>
