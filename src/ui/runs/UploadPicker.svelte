<!-- @component Chooses the source of an upload: files, or a data set on the hub. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { UploadedFile } from '../../lab/runs/uploads.ts';
  import { choosePart } from '../../lab/tasks/files/hub-layout.ts';
  import { LIMITS } from '../../lab/tasks/files/table.ts';
  import Fields from '../components/Fields.svelte';
  import FileButton, { uploadedFiles } from '../components/FileButton.svelte';
  import Note from '../components/Note.svelte';
  import Select from '../components/Select.svelte';
  import TextAction from '../components/TextAction.svelte';
  import type { Upload } from '../components/upload.svelte.ts';
  import { formatCount } from '../format.ts';

  interface Props {
    upload: Upload;
    /** Follows the list of file formats, and says what a file must hold. */
    holding: string;
    /** Buttons to show beside "Choose a file". */
    buttons?: Snippet;
    /** Other sources, which are shown between the files and the hub. */
    children?: Snippet;
  }

  let { upload, holding, buttons, children }: Props = $props();

  let hovering = $state(false);

  let typed = $derived(upload.dataSet ?? '');
  const part = $derived.by(() => {
    if (!upload.origin || !('dataSet' in upload.origin)) return null;
    try {
      return choosePart(upload.origin.dataSet, upload.parts, upload.origin);
    } catch {
      // No single part is chosen: the reader took them all, or the user must pick one below.
      return null;
    }
  });
  const names = $derived(
    upload.parts.map((each) => [each, `${each.config}, ${each.split}`] as const),
  );

  function open(files: UploadedFile[]): void {
    if (files.length > 0) upload.open({ files, reference: null });
  }

  function hover(event: DragEvent): void {
    event.preventDefault();
    hovering = event.type === 'dragover';
  }

  function drop(event: DragEvent): void {
    hover(event);
    open(uploadedFiles(event.dataTransfer!.files));
  }
</script>

<div
  class={['drop vstack', { hovering }]}
  role="group"
  aria-label="Question files"
  ondragover={hover}
  ondragleave={hover}
  ondrop={drop}
>
  <div class="button-row">
    <FileButton label="Choose a file" takes="files" onPick={open} />
    {@render buttons?.()}
  </div>
  <Note>
    Or drop it here: Excel, CSV, TSV, JSON, JSON Lines or Parquet {holding}. Up to
    {LIMITS.bytes / 2 ** 20} MB and {formatCount(LIMITS.rows)} rows. It stays on this device.
  </Note>
</div>

{@render children?.()}

<Fields minWidth="18rem">
  <TextAction
    label="Or a data set on the Hugging Face hub"
    help="A public one, such as openai/gsm8k. This needs the network."
    action="Fetch"
    bind:value={typed}
    onSubmit={() => upload.open({ dataSet: typed.trim() })}
  />
  {#if names.length > 1}
    <Select
      label="Configuration and split"
      options={part ? names : [[null, upload.reading ? 'All of them' : 'Choose one'], ...names]}
      value={part}
      onChange={(next) =>
        upload.open({ dataSet: upload.dataSet!, config: next?.config, split: next?.split })}
    />
  {/if}
</Fields>

<style>
  .drop {
    justify-items: center;
    padding: 1.25rem clamp(1rem, 8vw, 5rem);
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius);
    text-align: center;

    .button-row {
      justify-content: center;
    }
  }

  .hovering {
    background: var(--hover);
  }
</style>
