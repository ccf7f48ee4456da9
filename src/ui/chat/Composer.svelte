<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import Square from '@lucide/svelte/icons/square';
  import { MediaQuery } from 'svelte/reactivity';
  import { fieldKeys } from '../keys.ts';
  import GrowingText from '../parts/GrowingText.svelte';
  import EffortControl from './EffortControl.svelte';
  import { keepUnsent, readUnsent } from './unsent.ts';

  interface Props {
    conversationId: string | null;
    /** Resolves with whether the message was saved. */
    onSend: (text: string) => Promise<boolean>;
    /** Given while a reply is under way. */
    onStop?: () => void;
  }

  let { conversationId, onSend, onStop }: Props = $props();

  const touch = new MediaQuery('pointer: coarse');

  let text = $derived(readUnsent(conversationId));
  let field: GrowingText;
  let sending = false;

  $effect(() => {
    void conversationId;
    // On a phone, focus would raise the keyboard over the page.
    if (!touch.current) field.focus();
  });

  function write(value: string): void {
    text = value;
    keepUnsent(conversationId, value);
  }

  async function send(): Promise<void> {
    if (onStop || sending || !text.trim()) return;
    const message = text;
    sending = true;
    write('');
    if (!(await onSend(message))) write(message + text);
    sending = false;
  }
</script>

<div class="column">
  <div class="composer">
    <GrowingText
      bind:this={field}
      bind:value={() => text, write}
      aria-label="Message"
      placeholder="Ask anything"
      enterkeyhint="send"
      data-main-field
      onkeydown={fieldKeys(send, onStop)}
    />
    <div class="controls">
      <EffortControl />
      <button
        class="button primary icon"
        aria-label={onStop ? 'Stop' : 'Send'}
        title={onStop ? 'Stop (Esc)' : 'Send (Enter)'}
        aria-disabled={!onStop && !text.trim()}
        onclick={onStop ?? send}
      >
        {#if onStop}<Square size={12} fill="currentColor" />{:else}<ArrowUp size={18} />{/if}
      </button>
    </div>
  </div>
</div>

<style>
  .composer {
    margin-bottom: 1rem;
    padding: 0.85rem 0.65rem 0.6rem 1rem;
    border: 1px solid var(--line);
    border-radius: 18px;
    background: var(--card);
    box-shadow: 0 2px 14px rgb(0 0 0 / 0.05);
    container-type: inline-size;

    &:has(:global(textarea:focus)) {
      border-color: var(--line-strong);
    }
  }

  .controls {
    display: flex;
    align-items: center;
    gap: 0.6rem;
    margin-top: 0.65rem;
  }

  button.icon {
    flex: none;
    width: 2.25rem;
    margin-left: auto;
    border-radius: 50%;

    &[aria-disabled='true'] {
      opacity: 0.3;
      cursor: default;
    }
  }
</style>
