<script lang="ts">
  import type { Snippet } from 'svelte';
  import { LIMITS } from '../../lab/tasks/files/table.ts';
  import { formatCount } from '../format.ts';
  import FileButton from './FileButton.svelte';
  import Note from './Note.svelte';
  import { pickedFrom, type Picked } from '../../lab/runs/uploads.ts';
  import type { OwnSource } from './upload.svelte.ts';

  interface Props {
    own: OwnSource;
    /** Follows the list of file formats, and says what a file must hold. */
    holding: string;
    /** More buttons. */
    children?: Snippet;
  }

  let { own, holding, children }: Props = $props();

  let hovering = $state(false);

  function open(picked: Picked[]): void {
    if (picked.length > 0) own.open({ files: picked, reference: null });
  }

  function hover(event: DragEvent): void {
    event.preventDefault();
    hovering = event.type === 'dragover';
  }

  function drop(event: DragEvent): void {
    hover(event);
    open(pickedFrom(event.dataTransfer!.files));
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
    {@render children?.()}
  </div>
  <Note>
    Or drop it here: Excel, CSV, TSV, JSON, JSON Lines or Parquet {holding}. Up to
    {LIMITS.bytes / 2 ** 20} MB and {formatCount(LIMITS.rows)} rows. It stays on this device.
  </Note>
</div>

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
