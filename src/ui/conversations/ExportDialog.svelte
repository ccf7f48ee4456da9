<script lang="ts">
  import Braces from '@lucide/svelte/icons/braces';
  import FileText from '@lucide/svelte/icons/file-text';
  import { writeConversation, type WholeConversation } from '../../store/chat/conversation-file.ts';
  import { exportConversation, sealedIn } from '../../store/chat/transfer.ts';
  import type { Conversation } from '../../store/database.ts';
  import Modal from '../components/Modal.svelte';
  import { saveFile } from '../components/downloads.ts';
  import { counted } from '../components/trace/captions.ts';
  import { attempt } from '../notices.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import { conversationMarkdown, fileNameOf } from './markdown.ts';

  let { conversation, onClose }: { conversation: Conversation; onClose: () => void } = $props();

  const sealed = stored(() => sealedIn.bind(null, conversation.id));

  const FORMATS = [
    {
      name: 'Markdown',
      help: 'To read or share: the open branch, with what reflection did.',
      icon: FileText,
      extension: 'md',
      write: (whole: WholeConversation): Blob =>
        new Blob([conversationMarkdown(whole)], { type: 'text/markdown' }),
    },
    {
      name: 'JSON',
      help: 'Every branch, trace and rating, with your system prompt as the model read it. Import it in Settings, under Your data.',
      icon: Braces,
      extension: 'json',
      write: writeConversation,
    },
  ];

  function save({ extension, write }: (typeof FORMATS)[number]): void {
    const saved = exportConversation(conversation.id).then((whole) =>
      saveFile(fileNameOf(whole.title, extension), write(whole)),
    );
    onClose();
    void attempt('export this chat', saved);
  }
</script>

<Modal title="Export this chat" shape="narrow" {onClose}>
  <p class="truncated" dir="auto">{conversation.title}</p>
  {#if sealed.current?.length}
    <p role="status">
      This chat has {counted(sealed.current.length, 'blind answer')} that you have not rated. The file
      shows how each was made, so a thumb that you give after exporting will not count in the test.
    </p>
  {/if}
  <div class="formats">
    {#each FORMATS as format (format.name)}
      <button class="button" onclick={() => save(format)}>
        <format.icon size={18} />
        <span>{format.name} <small>{format.help}</small></span>
      </button>
    {/each}
  </div>
</Modal>

<style>
  p {
    margin: 0;
    color: var(--ink-soft);
  }

  .formats {
    display: grid;
    gap: 0.5rem;
  }

  button {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.75rem;
    padding-block: 0.65rem;
    text-align: start;
  }

  small {
    display: block;
    color: var(--ink-soft);
    font-size: 0.75rem;
    font-weight: 400;
  }
</style>
