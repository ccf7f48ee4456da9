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

<div class="editor">
  <!-- Escape only closes it, so that a slip of the finger loses nothing. -->
  <GrowingText
    bind:value={draft.fields.text}
    aria-label="Edited message"
    onkeydown={fieldKeys(submit, onClose)}
  />
  <div class="button-row">
    <small>The earlier version stays, as another branch.</small>
    <button class="button small" onclick={finish}>Cancel</button>
    <button class="button primary small" disabled={!canSend} onclick={submit}>Save and send</button>
  </div>
</div>

<style>
  .editor {
    display: grid;
    gap: 0.75rem;
    margin-bottom: 1rem;
    padding: 0.75rem 0.75rem 0.75rem 1rem;
    border: 1px solid var(--line-strong);
    border-radius: 16px;
    background: var(--card);
  }

  small {
    flex: 1;
    align-self: center;
    color: var(--ink-soft);
  }
</style>
