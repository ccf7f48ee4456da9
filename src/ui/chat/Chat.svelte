<script lang="ts">
  import { loadConversation } from '../../store/chat/conversations.ts';
  import { branchThrough } from '../../store/chat/message-tree.ts';
  import { moveSources, NEW_CHAT } from '../../store/sources/sources.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import Lazy from '../components/Lazy.svelte';
  import { attempt, reportFailure } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { hrefOf, navigate } from '../shell/navigation.svelte.ts';
  import TopBar from '../shell/TopBar.svelte';
  import { stored } from '../stored.svelte.ts';
  import Composer from './Composer.svelte';
  import { pendingReplies } from './state.svelte.ts';
  import Welcome from './Welcome.svelte';

  let { item: conversationId }: { item: string | null } = $props();

  const found = stored(() => {
    const id = conversationId;
    return async () => ({ id, content: id ? await loadConversation(id) : null });
  });
  /** The conversation and its messages: undefined while they load, and null if there are none. */
  const content = $derived(
    found.current?.id === conversationId ? found.current.content : undefined,
  );
  const turns = $derived(
    content ? branchThrough(content.messages, content.conversation.throughId) : [],
  );
  const pending = $derived(pendingReplies.get(conversationId ?? ''));

  const { showDoubt } = $derived(preferences.current);

  /** The lines for a screen reader. They stay after the reply ends, so that its last are read out. */
  let narration = $state.raw<string[]>([]);

  $effect(() => {
    if (pending) narration = pending.narration;
  });

  async function send(text: string): Promise<boolean> {
    if (conversationId && content === undefined) return false;
    const id = content?.conversation.id ?? crypto.randomUUID();
    const parentId = turns.at(-1)?.message.id ?? null;
    const isNew = !conversationId;
    // The reply looks for its sources at once, so they move before the message is saved.
    if (isNew && !(await attempt('save your message', moveSources(NEW_CHAT, id)))) return false;
    const saved = await import('./actions.ts').then(
      (actions) => actions.send({ conversationId: id, parentId }, text),
      (error: unknown) => {
        reportFailure('send your message', error);
        return false;
      },
    );
    if (saved && !parentId) navigate('chat', id);
    if (!saved && isNew) await attempt('keep your files', moveSources(id, NEW_CHAT));
    return saved;
  }
</script>

<TopBar title={content === null && conversationId ? 'Not found' : content?.conversation.title}>
  {#if content}
    <button
      class="button quiet small"
      aria-label="Show doubt"
      aria-pressed={showDoubt}
      title={showDoubt ? 'Hide the tint on doubtful words' : 'Tint doubtful words'}
      onclick={() => preferences.change({ showDoubt: !showDoubt })}
    >
      <span class={['doubt', { tinted: showDoubt }]}>Doubt</span>
    </button>
  {/if}
</TopBar>

<div class="content">
  {#if !conversationId}
    <Welcome onAsk={send} />
  {:else if content}
    {#key conversationId}<Lazy
        load={() => import('./Thread.svelte')}
        props={{ turns, pending }}
      />{/key}
  {:else if content === null}
    <div class="column">
      <FaultCard message="This chat is not on this device. It may have been deleted.">
        <a class="button small" href={hrefOf('chat')}>Start a new chat</a>
      </FaultCard>
    </div>
  {/if}
</div>

<Composer {conversationId} onSend={send} onStop={pending && (() => pending.stop())} />
<div class="visually-hidden" role="log" aria-label="The reply, as it is written" aria-live="polite">
  {#each narration as line, index (index)}<p>{line}</p>{/each}
</div>

<style>
  .content {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;

    /* Text fades out at the top bar and at the composer. */
    &::before,
    &::after {
      content: '';
      position: absolute;
      z-index: 1;
      inset: 0 0.75rem auto;
      height: 0.75rem;
      background: linear-gradient(var(--page), transparent);
      pointer-events: none;
    }

    &::after {
      inset-block: auto 0;
      scale: 1 -1;
    }
  }

  .doubt {
    padding: 0 0.2rem;
  }

  [role='log'] {
    top: 0;
  }
</style>
