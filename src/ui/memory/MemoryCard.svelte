<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import { tick } from 'svelte';
  import { listOf } from '../../reflection/text/words.ts';
  import type { Memory } from '../../store/database.ts';
  import { editMemory, switchMemory } from '../../store/memory/memories.ts';
  import IconButton from '../components/IconButton.svelte';
  import { hasDraft } from '../drafts.svelte.ts';
  import { attempt } from '../notices.svelte.ts';
  import MemoryForm from './MemoryForm.svelte';

  let { memory, onDelete }: { memory: Memory; onDelete: () => void } = $props();

  const ORIGINS: Record<Memory['cause'], string> = {
    note: 'From your note',
    person: 'Added by you',
    check: 'Written by the model after a failed check',
    oracle: 'Written by the model after a wrong answer',
  };

  const draftKey = $derived(`memory:${memory.id}`);
  let isEditing = $derived(hasDraft(draftKey));
  let card = $state<HTMLElement>();

  async function close(): Promise<void> {
    isEditing = false;
    await tick();
    card?.querySelector('button')?.focus();
  }
</script>

<div bind:this={card}>
  {#if isEditing}
    <MemoryForm
      {draftKey}
      entry={memory}
      save={(entry) => editMemory(memory, entry)}
      onClose={close}
    />
  {:else}
    <p class="question verbatim text-md muted" dir="auto">{memory.question}</p>
    <p class={['text verbatim', { off: !memory.isOn }]} dir="auto">{memory.text}</p>
    <div class="foot hstack text-sm muted">
      <small class="grow text-xs">
        {ORIGINS[memory.cause]}{memory.files?.length
          ? `, only for ${listOf(memory.files.map(({ name }) => name))}`
          : ''} · {new Date(memory.createdAt).toLocaleDateString(undefined, {
          dateStyle: 'medium',
        })}
      </small>
      <label class="hstack gap-xs">
        <input
          type="checkbox"
          checked={memory.isOn}
          onchange={({ currentTarget }) =>
            attempt('save this change', switchMemory(memory.id, currentTarget.checked))}
        />
        In use
      </label>
      <IconButton icon={Pencil} label="Edit" onclick={() => (isEditing = true)} />
      <IconButton icon={Trash2} label="Delete" onclick={onDelete} />
    </div>
  {/if}
</div>

<style>
  .question {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }

  .text {
    margin-block: 0.2rem 0.35rem;
    font: 1.0625rem/1.5 var(--serif);
  }

  .off {
    color: var(--ink-soft);
    text-decoration: line-through;
  }

  .foot {
    gap: 0.15rem;
  }

  label {
    flex: none;
    padding: 0.3rem 0.5rem;
  }
</style>
