<script lang="ts">
  import { deleteConversation, type Conversation } from '../../store/conversations.ts';
  import { runs } from '../chat/runs.svelte.ts';
  import { attempt } from '../notices.svelte.ts';
  import ConfirmDelete from '../parts/ConfirmDelete.svelte';
  import { currentRoute, navigate } from '../shell/router.svelte.ts';

  let { conversation, onClose }: { conversation: Conversation; onClose: () => void } = $props();

  async function confirm(): Promise<void> {
    const { id } = conversation;
    onClose();
    runs.get(id)?.stop();
    const deleted = await attempt('delete this chat', deleteConversation(id));
    if (deleted && currentRoute().item === id) navigate('chat');
  }
</script>

<ConfirmDelete title="Delete this chat?" {onClose} onDelete={confirm}>
  “{conversation.title}” will be gone for good, with all its branches and ratings.
</ConfirmDelete>
