<script lang="ts">
  import { deleteConversation, memoriesFrom } from '../../store/chat/conversations.ts';
  import type { Conversation } from '../../store/database.ts';
  import { keepUnsent, pendingReplies } from '../chat/state.svelte.ts';
  import Choice from '../components/Choice.svelte';
  import ConfirmDelete from '../components/ConfirmDelete.svelte';
  import { attempt } from '../notices.svelte.ts';
  import { currentRoute, navigate } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';

  let { conversation, onClose }: { conversation: Conversation; onClose: () => void } = $props();

  const memories = stored(() => memoriesFrom.bind(null, conversation.id));
  const count = $derived(memories.current?.length ?? 0);
  let withMemories = $state(false);

  async function confirm(): Promise<void> {
    const { id } = conversation;
    onClose();
    pendingReplies.get(id)?.stop();
    if (!(await attempt('delete this chat', deleteConversation(id, { withMemories })))) return;
    keepUnsent(id, '');
    if (currentRoute().item === id) navigate('chat');
  }
</script>

<ConfirmDelete title="Delete this chat?" {onClose} onDelete={confirm}>
  “{conversation.title}” will be gone for good, with all its branches and ratings.
  {#snippet options()}
    {#if count > 0}
      <Choice
        label="Also delete {count === 1 ? 'the memory' : `the ${count} memories`} from this chat"
        checked={withMemories}
        onchange={({ currentTarget }) => (withMemories = currentTarget.checked)}
      >
        Memories outlast their chat: later replies recall them, and backups include them.
      </Choice>
    {/if}
  {/snippet}
</ConfirmDelete>
