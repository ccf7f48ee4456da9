<!-- @component The button that attaches files, and the whole page as a place to drop them. -->
<script lang="ts">
  import Paperclip from '@lucide/svelte/icons/paperclip';
  import { openModelFiles, isModelFile } from '../models/chooser.svelte.ts';
  import IconButton from '../components/IconButton.svelte';
  import { attach } from './attachments.svelte.ts';

  let { conversationId }: { conversationId: string } = $props();

  let picker: HTMLInputElement;
  let isOver = $state(false);

  function take(files: File[]): void {
    const models = files.filter(isModelFile);
    const sources = files.filter((file) => !models.includes(file));
    if (models.length > 0) openModelFiles(models);
    attach(conversationId, sources);
  }

  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    // An open dialog may take files of its own, such as a model's.
    if (document.querySelector('[role=dialog]')) return;
    event.preventDefault();
    isOver = event.type === 'dragover';
    if (event.type === 'drop') take([...event.dataTransfer.files]);
  }

  function onchange(): void {
    take([...picker.files!]);
    picker.value = '';
  }
</script>

<svelte:document ondragover={onDrag} ondragleave={onDrag} ondrop={onDrag} />

<IconButton
  icon={Paperclip}
  label="Attach text, PDF, Word, Excel or HTML"
  large
  onclick={() => picker.click()}
/>
<input bind:this={picker} type="file" multiple hidden data-sources {onchange} />
{#if isOver}<p>
    Drop text, PDF, Word, Excel or HTML to ask about it, or a GGUF file to run it. It stays on this
    device.
  </p>{/if}

<style>
  p {
    position: absolute;
    z-index: 2;
    inset: -1px;
    display: grid;
    place-items: center;
    margin: 0;
    padding: 1rem;
    border: 2px dashed var(--focus);
    border-radius: 18px;
    background: var(--card);
    text-align: center;
    pointer-events: none;
  }
</style>
