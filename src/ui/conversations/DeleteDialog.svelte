<script lang="ts">
  import { deleteConversation, type Conversation } from '../../store/conversations.ts';
  import { runs } from '../chat/runs.svelte.ts';
  import { attempt } from '../notices.svelte.ts';
  import Modal from '../parts/Modal.svelte';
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

<Modal title="Delete this chat?" shape="narrow" {onClose}>
  <p>“{conversation.title}” will be gone for good, with all its branches and ratings.</p>
  <div class="button-row">
    <button class="button" onclick={onClose}>Keep it</button>
    <button class="button primary" onclick={confirm}>Delete</button>
  </div>
</Modal>

<style>
  p {
    margin: 0;
    overflow-wrap: anywhere;
  }

  .button-row {
    --accent: var(--danger);
    justify-content: end;
  }
</style>
