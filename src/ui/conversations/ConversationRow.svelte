<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { tick } from 'svelte';
  import { openBranch, renameConversation, TITLE_LENGTH } from '../../store/chat/conversations.ts';
  import type { SearchHit } from '../../store/chat/search.ts';
  import type { Conversation } from '../../store/database.ts';
  import IconButton from '../components/IconButton.svelte';
  import { fieldKeys } from '../keys.ts';
  import { attempt } from '../notices.svelte.ts';
  import { currentRoute, hrefOf, layout } from '../shell/navigation.svelte.ts';

  interface Props {
    conversation: Conversation;
    found: SearchHit['found'];
    onExport: () => void;
    onDelete: () => void;
  }

  let { conversation, found, onExport, onDelete }: Props = $props();

  /** The title being typed, or null when the chat is not being renamed. */
  let newTitle = $state<string | null>(null);
  let link = $state<HTMLElement>();
  const current = $derived(currentRoute().item === conversation.id);

  function open(): void {
    layout.drawerOpen = false;
    if (!found) return;
    const message = { conversationId: conversation.id, id: found.messageId };
    void attempt('open the branch that matches', openBranch(message));
  }

  function save(): void {
    if (newTitle === null) return;
    void attempt('rename this chat', renameConversation(conversation.id, newTitle));
    newTitle = null;
  }

  async function leave(keep: boolean): Promise<void> {
    if (keep) save();
    newTitle = null;
    await tick();
    link?.focus();
  }
</script>

<div class={['row', { current }]}>
  {#if newTitle !== null}
    <input
      class="input"
      aria-label="Chat title"
      maxlength={TITLE_LENGTH}
      bind:value={newTitle}
      onblur={save}
      onkeydown={fieldKeys(
        () => leave(true),
        () => leave(false),
      )}
      {@attach (field) => void tick().then(() => field.select())}
    />
  {:else}
    <a
      bind:this={link}
      href={hrefOf('chat', conversation.id)}
      aria-current={current ? 'page' : undefined}
      onclick={open}
    >
      <span class="truncated" dir="auto">{conversation.title}</span>
      {#if found}<small class="truncated caption" dir="auto">{found.excerpt}</small>{/if}
    </a>
    <div class="actions">
      <IconButton icon={Pencil} label="Rename" onclick={() => (newTitle = conversation.title)} />
      <IconButton icon={Download} label="Export chat" onclick={onExport} />
      <IconButton icon={Trash} label="Delete" onclick={onDelete} />
    </div>
  {/if}
</div>

<style>
  .row {
    display: flex;
    align-items: center;
    margin-top: 1px;
    border-radius: 8px;
    font-size: 0.875rem;

    &:hover,
    &.current {
      background: var(--hover);
    }
  }

  a,
  input {
    flex: 1;
    min-width: 0;
    outline-offset: -2px;
  }

  a {
    display: grid;
    padding: 0.45rem 0.6rem;
    border-radius: inherit;
    color: inherit;
    text-decoration: none;
  }

  .actions {
    display: flex;
    padding-right: 0.2rem;
  }

  /* The buttons are collapsed and not removed, so that focus can return to a button after its dialog closes. */
  @media (hover: hover) {
    .row:not(:hover, :has(:focus-visible)) .actions {
      width: 0;
      overflow: hidden;
      opacity: 0;
    }
  }
</style>
