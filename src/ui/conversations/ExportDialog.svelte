<script lang="ts">
  import Braces from '@lucide/svelte/icons/braces';
  import FileText from '@lucide/svelte/icons/file-text';
  import { plural } from '../../reflection/text/words.ts';
  import { conversationMarkdown, fileNameOf } from '../../store/chat/markdown-export.ts';
  import {
    blindedIn,
    exportConversation,
    writeConversation,
    type ExportedConversation,
  } from '../../store/chat/transfer.ts';
  import type { Conversation } from '../../store/database.ts';
  import { saveFile } from '../components/downloads.ts';
  import Modal from '../components/Modal.svelte';
  import { attempt } from '../notices.svelte.ts';
  import { stored } from '../stored.svelte.ts';

  let { conversation, onClose }: { conversation: Conversation; onClose: () => void } = $props();

  const sealed = stored(() => blindedIn.bind(null, conversation.id));

  const FORMATS = [
    {
      name: 'Markdown',
      help: 'To read or share: the open branch, with what reflection did.',
      icon: FileText,
      extension: 'md',
      write: (whole: ExportedConversation): Blob =>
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
  <p class="truncated muted" dir="auto">{conversation.title}</p>
  {#if sealed.current?.length}
    <p class="muted" role="status">
      This chat has {plural(sealed.current.length, 'blind answer')} that you have not rated. The file
      shows how each was made, so a thumb that you give after exporting will not count in the test.
    </p>
  {/if}
  <div class="vstack">
    {#each FORMATS as format (format.name)}
      <button class="button" onclick={() => save(format)}>
        <format.icon size={18} />
        <span>{format.name} <small class="caption">{format.help}</small></span>
      </button>
    {/each}
  </div>
</Modal>

<style>
  p {
    margin: 0;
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
  }
</style>
