<script lang="ts">
  import { untrack } from 'svelte';
  import type { ChatMessage } from '../../store/database.ts';
  import GrowingText from '../components/GrowingText.svelte';
  import { draftOf } from '../drafts.svelte.ts';
  import { fieldKeys } from '../keys.ts';
  import { send } from './actions.ts';

  interface Props {
    message: ChatMessage;
    draftKey: string;
    busy: boolean;
    onClose: () => void;
  }

  let { message, draftKey, busy, onClose }: Props = $props();

  const draft = untrack(() => draftOf(draftKey, { text: message.text }));
  const canSend = $derived(!busy && draft.fields.text.trim() !== '');
  let sending = false;

  function finish(): void {
    draft.discard();
    onClose();
  }

  async function submit(): Promise<void> {
    if (sending || !canSend) return;
    sending = true;
    if (await send(message, draft.fields.text)) finish();
    sending = false;
  }
</script>

<div class="editor vstack gap-md surface">
  <!-- Escape closes the editor but keeps its text, so that a stray key loses nothing. -->
  <GrowingText
    bind:value={draft.fields.text}
    aria-label="Edited message"
    onkeydown={fieldKeys(submit, onClose)}
  />
  <div class="button-row">
    <small class="muted">The earlier version stays, as another branch.</small>
    <button class="button small" onclick={finish}>Cancel</button>
    <button class="button primary small" disabled={!canSend} onclick={submit}>Save and send</button>
  </div>
</div>

<style>
  .editor {
    margin-bottom: 1rem;
    padding: 0.75rem 0.75rem 0.75rem 1rem;
    border-color: var(--line-strong);
    border-radius: 16px;
  }

  small {
    flex: 1;
    align-self: center;
  }
</style>
