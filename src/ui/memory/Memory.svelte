<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { tick } from 'svelte';
  import { fold } from '../../reflection/text/terms.ts';
  import type { Memory } from '../../store/database.ts';
  import { addMemory, deleteMemories, listMemories } from '../../store/memory/memories.ts';
  import { prepareRecall } from '../../store/memory/recall.ts';
  import ConfirmDelete from '../components/ConfirmDelete.svelte';
  import Intro from '../components/Intro.svelte';
  import Note from '../components/Note.svelte';
  import Page from '../components/Page.svelte';
  import Pager from '../components/Pager.svelte';
  import { hasDraft } from '../drafts.svelte.ts';
  import { formatCount } from '../format.ts';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import Field from '../settings/Field.svelte';
  import { stored } from '../stored.svelte.ts';
  import EmbedderStatus from './EmbedderStatus.svelte';
  import MemoryCard from './MemoryCard.svelte';
  import MemoryForm from './MemoryForm.svelte';

  /** The id of a memory to show first. */
  let { item }: { item: string | null } = $props();

  const PAGE_SIZE = 50;
  const MAX_WITHOUT_SEARCH = 5;
  const NEW_MEMORY = 'memory:new';

  const saved = stored(() => listMemories);
  const memories = $derived(
    (saved.current ?? []).toSorted((a, b) => Number(b.id === item) - Number(a.id === item)),
  );
  const { useMemory } = $derived(preferences.current);

  let search = $state('');
  let wantedStart = $state(0);
  let isAdding = $state(hasDraft(NEW_MEMORY));
  let deleting = $state.raw<Memory[] | null>(null);
  let addButton = $state<HTMLElement>();

  const found = $derived(
    memories.filter(({ question, text }) =>
      fold(`${question}\n${text}`).includes(fold(search.trim())),
    ),
  );
  const start = $derived(wantedStart < found.length ? wantedStart : 0);

  async function closeForms(): Promise<void> {
    [isAdding, deleting] = [hasDraft(NEW_MEMORY), null];
    await tick();
    addButton?.focus();
  }

  async function remove(unwanted: Memory[]): Promise<void> {
    await attempt('delete from Memory', deleteMemories(unwanted.map(({ id }) => id)));
    await closeForms();
  }
</script>

<Page title="Memory">
  <Intro question="Correct it once">
    Give an answer a thumb down and add a note. When the question comes back, in any chat and in
    other words, the model reads your note first.
  </Intro>

  <div class="switch">
    <Field
      label="Use memory"
      help={useMemory
        ? 'Memories stay on this device, and outlast the chats that they came from.'
        : 'Off: nothing is recalled and nothing new is kept. What is here stays.'}
    >
      <input
        type="checkbox"
        aria-label="Use memory"
        checked={useMemory}
        onchange={({ currentTarget }) => preferences.change({ useMemory: currentTarget.checked })}
      />
    </Field>
  </div>

  {#if useMemory && memories.length > 0}
    <EmbedderStatus neededFor="Recalling a question in other words" onReady={prepareRecall} />
  {/if}

  <div class="vstack gap-md">
    {#if isAdding}
      <div class="surface padded">
        <MemoryForm draftKey={NEW_MEMORY} save={addMemory} onClose={closeForms} />
      </div>
    {:else}
      <div class="button-row">
        <button bind:this={addButton} class="button" onclick={() => (isAdding = true)}>
          <Plus size={16} /> Add a memory
        </button>
        {#if memories.length > MAX_WITHOUT_SEARCH || search}
          <input
            class="input"
            type="search"
            aria-label="Search memories"
            placeholder="Search"
            bind:value={search}
          />
        {/if}
        {#if memories.length > 1}
          <button class="button quiet push-end" onclick={() => (deleting = memories)}>
            Delete all
          </button>
        {/if}
      </div>
    {/if}

    {#if found.length > 0}
      <ul class="vstack gap-md" aria-label="Memories">
        {#each found.slice(start, start + PAGE_SIZE) as memory (memory.id)}
          <li class="surface padded" aria-current={memory.id === item || undefined}>
            <MemoryCard {memory} onDelete={() => (deleting = [memory])} />
          </li>
        {/each}
      </ul>
      {#if found.length > PAGE_SIZE}
        <Pager
          unit="page"
          {start}
          size={PAGE_SIZE}
          count={found.length}
          onMove={(next) => (wantedStart = next)}
        />
      {/if}
    {:else if memories.length > 0}
      <Note>No memory holds these words.</Note>
    {:else if saved.current && !isAdding}
      <p class="empty vstack gap-xs text-md muted">
        <strong>Nothing is remembered yet.</strong>
        Your corrections will be listed here, with any memories that the Reflexion strategy writes after
        a failed check.
      </p>
    {/if}
  </div>
</Page>

{#if deleting}
  {const unwanted = $derived(deleting)}
  <ConfirmDelete
    title={unwanted.length > 1
      ? `Delete all ${formatCount(unwanted.length)} memories?`
      : 'Delete this memory?'}
    onClose={() => (deleting = null)}
    onDelete={() => remove(unwanted)}
  >
    No later reply will recall {unwanted.length > 1 ? 'them' : 'it'}. Earlier chats stay as they
    are.
  </ConfirmDelete>
{/if}

<style>
  .switch {
    margin-top: 0.5rem;
    padding-block: 0.9rem;
    border-block: 1px solid var(--line);
  }

  [aria-current] {
    border-color: var(--critique);
  }

  [type='search'] {
    flex: 1 1 8rem;
    min-width: 0;
  }

  .empty {
    padding: 2rem 1.5rem;
    border: 1px dashed var(--line);
    border-radius: var(--radius);
    text-align: center;

    strong {
      color: var(--ink);
    }
  }
</style>
