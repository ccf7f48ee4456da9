<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import { tick } from 'svelte';
  import type { Turn } from '../../store/message-tree.ts';
  import { fieldKeys } from '../keys.ts';
  import CopyButton from '../markdown/CopyButton.svelte';
  import Bubble from '../parts/Bubble.svelte';
  import GrowingText from '../parts/GrowingText.svelte';
  import IconButton from '../parts/IconButton.svelte';
  import { send } from './actions.ts';
  import BranchSwitch from './BranchSwitch.svelte';

  let { turn, busy }: { turn: Turn; busy: boolean } = $props();

  const message = $derived(turn.message);
  let edit = $state<{ id: string; text: string } | null>(null);
  let article: HTMLElement;
  let sending = false;

  async function focus(selector: string): Promise<void> {
    await tick();
    article.querySelector<HTMLElement>(selector)?.focus();
  }

  function begin(): void {
    edit = { id: message.id, text: message.text };
    void focus('textarea');
  }

  function end(): void {
    edit = null;
    void focus('[data-edit]');
  }

  async function submit(): Promise<void> {
    if (busy || sending || !edit?.text.trim()) return;
    sending = true;
    if (await send(message, edit.text)) end();
    sending = false;
  }
</script>

<article aria-label="Your message" bind:this={article}>
  {#if edit?.id === message.id}
    <div class="editor">
      <GrowingText
        bind:value={edit.text}
        aria-label="Edited message"
        onkeydown={fieldKeys(submit, end)}
      />
      <div class="button-row">
        <small>The earlier version stays, as another branch.</small>
        <button class="button small" onclick={end}>Cancel</button>
        <button class="button primary small" disabled={busy || !edit.text.trim()} onclick={submit}>
          Save and send
        </button>
      </div>
    </div>
  {:else}
    <Bubble text={message.text} />
    <div class="tools">
      <div class="quiet-tools">
        <CopyButton text={message.text} label="Copy message" />
        <IconButton icon={Pencil} label="Edit" data-edit onclick={begin} />
      </div>
      <BranchSwitch {turn} noun="edit" />
    </div>
  {/if}
</article>

<style>
  .tools,
  .quiet-tools {
    display: flex;
    align-items: center;
    justify-content: end;
  }

  @media (hover: hover) {
    article:not(:hover, :has(:global(:focus-visible))) .quiet-tools {
      opacity: 0;
    }
  }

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
