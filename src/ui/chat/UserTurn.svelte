<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import { tick } from 'svelte';
  import type { Turn } from '../../store/chat/message-tree.ts';
  import { hasDraft } from '../drafts.svelte.ts';
  import CopyButton from '../components/CopyButton.svelte';
  import Bubble from '../components/Bubble.svelte';
  import IconButton from '../components/IconButton.svelte';
  import BranchSwitch from './BranchSwitch.svelte';
  import MessageEditor from './MessageEditor.svelte';

  let { turn, busy }: { turn: Turn; busy: boolean } = $props();

  const message = $derived(turn.message);
  const draftKey = $derived(`message:${message.id}`);
  let isEditing = $derived(hasDraft(draftKey));
  let article: HTMLElement;

  async function focus(selector: string): Promise<void> {
    await tick();
    article.querySelector<HTMLElement>(selector)?.focus();
  }

  function begin(): void {
    isEditing = true;
    void focus('textarea');
  }

  function end(): void {
    isEditing = false;
    void focus('[data-edit]');
  }
</script>

<article aria-label="Your message" bind:this={article}>
  {#if isEditing}
    {#key draftKey}<MessageEditor {message} {draftKey} {busy} onClose={end} />{/key}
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
</style>
