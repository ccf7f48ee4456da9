<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import { tick } from 'svelte';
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
    <p class="question" dir="auto">{memory.question}</p>
    <p class={['text', { off: !memory.isOn }]} dir="auto">{memory.text}</p>
    <div class="foot">
      <small>
        {ORIGINS[memory.cause]} · {new Date(memory.createdAt).toLocaleDateString(undefined, {
          dateStyle: 'medium',
        })}
      </small>
      <label>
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
  p {
    margin: 0;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .question {
    display: -webkit-box;
    overflow: hidden;
    color: var(--ink-soft);
    font-size: 0.875rem;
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
    display: flex;
    align-items: center;
    gap: 0.15rem;
    color: var(--ink-soft);
    font-size: 0.8125rem;
  }

  small {
    flex: 1;
    font-size: 0.75rem;
  }

  label {
    display: flex;
    flex: none;
    align-items: center;
    gap: 0.25rem;
    padding: 0.3rem 0.5rem;
  }
</style>
