<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import type { Conversation } from '../../store/database.ts';
  import { searchConversations } from '../../store/chat/search.ts';
  import Lazy from '../components/Lazy.svelte';
  import { fieldKeys } from '../keys.ts';
  import { stored } from '../stored.svelte.ts';
  import ConversationRow from './ConversationRow.svelte';
  import { periodOf } from '../format.ts';

  const PAGE = 40;
  const INDEX_AFTER_MS = 3000;

  let query = $state('');
  let shown = $state(PAGE);
  let exporting = $state.raw<Conversation | null>(null);
  let deleting = $state.raw<Conversation | null>(null);
  let list: HTMLElement;

  const loadExport = (): Promise<typeof import('./ExportDialog.svelte')> =>
    import('./ExportDialog.svelte');
  const loadDelete = (): Promise<typeof import('./DeleteDialog.svelte')> =>
    import('./DeleteDialog.svelte');

  // One more than is shown tells whether there are more.
  const hits = stored(() => searchConversations.bind(null, query, shown + 1));
  const rows = $derived(
    (hits.current ?? [])
      .slice(0, shown)
      .map((hit) => ({ ...hit, period: periodOf(hit.conversation.updatedAt) })),
  );

  const hasChats = $derived(rows.length > 0);
  $effect(() => {
    const timer = hasChats ? setTimeout(updateIndex, INDEX_AFTER_MS) : undefined;
    return () => clearTimeout(timer);
  });

  function updateIndex(): void {
    // If this fails, as on a full disk, search reads the messages and finds the same.
    import('../../store/chat/search-indexing.ts')
      .then(({ updateSearchIndex }) => updateSearchIndex())
      .catch(() => {});
  }
</script>

<label class="search">
  <Search size={16} />
  <input
    type="search"
    aria-label="Search chats"
    placeholder="Search chats"
    bind:value={query}
    onfocus={updateIndex}
    oninput={() => (shown = PAGE)}
    onkeydown={fieldKeys(() => list.querySelector('a')?.click())}
  />
</label>

<div class="list" bind:this={list}>
  {#each rows as { conversation, found, period }, index (conversation.id)}
    {#if period !== rows[index - 1]?.period}<h2 class="eyebrow">{period}</h2>{/if}
    <ConversationRow
      {conversation}
      {found}
      onExport={() => (exporting = conversation)}
      onDelete={() => (deleting = conversation)}
    />
  {/each}
  {#if (hits.current?.length ?? 0) > shown}
    <button class="button quiet small" onclick={() => (shown += PAGE)}>Show more</button>
  {/if}
  <p role="status">
    {#if hits.current?.length === 0}
      {query.trim() ? 'No chat matches.' : 'Your chats will be kept here, on this device only.'}
    {/if}
  </p>
</div>

{#if exporting}
  <Lazy load={loadExport} props={{ conversation: exporting, onClose: () => (exporting = null) }} />
{/if}
{#if deleting}
  <Lazy load={loadDelete} props={{ conversation: deleting, onClose: () => (deleting = null) }} />
{/if}

<style>
  .search {
    display: flex;
    align-items: center;
    gap: 0.6rem;
    padding: 0.45rem 0.6rem;
    border-radius: 8px;
    font-size: 0.875rem;

    &:hover {
      background: var(--hover);
    }

    &:focus-within {
      background: var(--card);
      outline: 2px solid var(--focus);
      outline-offset: -2px;
    }
  }

  input {
    flex: 1;
    min-width: 0;
    padding: 0;
    border: 0;
    background: none;
    outline: none;
  }

  .list {
    flex: 1;
    min-height: 7rem;
    overflow-y: auto;
    scrollbar-width: thin;
  }

  h2 {
    padding: 1.1rem 0.6rem 0.3rem;
  }

  p {
    margin: 1.1rem 0.6rem;
    color: var(--ink-soft);
    font-size: 0.8125rem;
  }
</style>
