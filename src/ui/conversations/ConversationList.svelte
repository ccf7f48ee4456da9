<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import { listConversations } from '../../store/chat/conversations.ts';
  import { loadSearchableChats, searchChats, type SearchHit } from '../../store/chat/search.ts';
  import type { Conversation } from '../../store/database.ts';
  import Lazy from '../components/Lazy.svelte';
  import { periodOf } from '../format.ts';
  import { fieldKeys } from '../keys.ts';
  import { stored } from '../stored.svelte.ts';
  import ConversationRow from './ConversationRow.svelte';

  const PAGE = 40;

  let query = $state('');
  let hasFocus = $state(false);
  let shown = $state(PAGE);
  let exporting = $state.raw<Conversation | null>(null);
  let deleting = $state.raw<Conversation | null>(null);
  let list: HTMLElement;

  // The chats are read as the field takes the focus, and stay in memory until the search ends.
  const isSearching = $derived(hasFocus || query !== '');
  const searchable = stored(() => (isSearching ? loadSearchableChats : async () => null));
  // One extra result shows whether there is another page.
  const newest = stored(() => listConversations.bind(null, shown + 1));
  const hits: SearchHit[] | undefined = $derived(
    query && searchable.current
      ? searchChats(searchable.current, query, shown + 1)
      : newest.current?.map((conversation) => ({ conversation })),
  );
  const rows = $derived(
    (hits ?? [])
      .slice(0, shown)
      .map((hit) => ({ ...hit, period: periodOf(hit.conversation.updatedAt) })),
  );
</script>

<label class="search hstack text-md">
  <Search size={16} />
  <input
    type="search"
    aria-label="Search chats"
    placeholder="Search chats"
    bind:value={query}
    onfocus={() => (hasFocus = true)}
    onblur={() => (hasFocus = false)}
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
  {#if (hits?.length ?? 0) > shown}
    <button class="button quiet small" onclick={() => (shown += PAGE)}>Show more</button>
  {/if}
  <p class="text-sm muted" role="status">
    {#if hits?.length === 0}
      {query.trim() ? 'No chat matches.' : 'Your chats will be kept here, on this device only.'}
    {/if}
  </p>
</div>

{#if exporting}
  <Lazy
    load={() => import('./ExportDialog.svelte')}
    props={{ conversation: exporting, onClose: () => (exporting = null) }}
  />
{/if}
{#if deleting}
  <Lazy
    load={() => import('./DeleteDialog.svelte')}
    props={{ conversation: deleting, onClose: () => (deleting = null) }}
  />
{/if}

<style>
  .search {
    gap: 0.6rem;
    padding: 0.45rem 0.6rem;
    border-radius: 8px;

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
  }
</style>
