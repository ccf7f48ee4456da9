<script lang="ts">
  import { loadConversation } from '../../store/chat/conversations.ts';
  import { branchThrough } from '../../store/chat/message-tree.ts';
  import { moveSources, NEW_CHAT } from '../../store/sources/sources.ts';
  import { attempt } from '../notices.svelte.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import Lazy from '../components/Lazy.svelte';
  import { hrefOf, navigate } from '../shell/navigation.svelte.ts';
  import TopBar from '../shell/TopBar.svelte';
  import { stored } from '../stored.svelte.ts';
  import Welcome from './Welcome.svelte';
  import Announcer from './Announcer.svelte';
  import Composer from './Composer.svelte';
  import DoubtToggle from './DoubtToggle.svelte';
  import { runs } from './state.svelte.ts';
  import { send } from './send.ts';

  let { item: conversationId }: { item: string | null } = $props();

  const found = stored(() => {
    const id = conversationId;
    return async () => ({ id, content: id ? await loadConversation(id) : null });
  });
  /** Undefined while it loads, and null where there is none. */
  const content = $derived(
    found.current?.id === conversationId ? found.current.content : undefined,
  );
  const turns = $derived(
    content ? branchThrough(content.messages, content.conversation.throughId) : [],
  );
  const run = $derived(runs.get(conversationId ?? ''));

  const loadThread = (): Promise<typeof import('./Thread.svelte')> => import('./Thread.svelte');

  async function sendHere(text: string): Promise<boolean> {
    if (conversationId && content === undefined) return false;
    const id = content?.conversation.id ?? crypto.randomUUID();
    const parentId = turns.at(-1)?.message.id ?? null;
    const isNew = !conversationId;
    // The reply looks for its sources at once, so they move before the message is saved.
    if (isNew && !(await attempt('save your message', moveSources(NEW_CHAT, id)))) return false;
    const saved = await send({ conversationId: id, parentId }, text);
    if (saved && !parentId) navigate('chat', id);
    if (!saved && isNew) await attempt('keep your files', moveSources(id, NEW_CHAT));
    return saved;
  }
</script>

<TopBar title={content === null && conversationId ? 'Not found' : content?.conversation.title}>
  {#if content}<DoubtToggle />{/if}
</TopBar>

<div class="content">
  {#if !conversationId}
    <Welcome onAsk={sendHere} />
  {:else if content}
    {#key conversationId}<Lazy load={loadThread} props={{ turns, run }} />{/key}
  {:else if content === null}
    <div class="column">
      <FaultCard message="This chat is not on this device. It may have been deleted.">
        <a class="button small" href={hrefOf('chat')}>Start a new chat</a>
      </FaultCard>
    </div>
  {/if}
</div>

<Composer {conversationId} onSend={sendHere} onStop={run && (() => run.stop())} />
<Announcer {run} />

<style>
  .content {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;

    /* Text fades out under the bar and the composer, and is not cut through. */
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
</style>
