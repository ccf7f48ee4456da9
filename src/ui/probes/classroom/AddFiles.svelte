<!-- @component Adds students' hand-ins, and says why any was left out. -->
<script lang="ts">
  import { readHandIns } from '../../../lab/probes/classroom/hand-in.ts';
  import { uploadedFiles, type UploadedFile } from '../../../lab/runs/uploads.ts';
  import { listOf, plural } from '../../../reflection/text/words.ts';
  import { addClassFiles } from '../../../store/runs/probes.ts';
  import FaultCard from '../../components/FaultCard.svelte';
  import FileButton from '../../components/FileButton.svelte';
  import Note from '../../components/Note.svelte';
  import { reportFailure } from '../../notices.svelte.ts';
  import { openSetupFile } from './shared-link.svelte.ts';

  let isOver = $state(false);
  let report = $state('');
  let refusals = $state.raw<string[]>([]);

  async function add(picked: UploadedFile[]): Promise<void> {
    [report, refusals] = [`Reading ${plural(picked.length, 'file')}…`, []];
    const read = await readHandIns(picked);
    refusals = read.refusals;
    try {
      const repeats = (await addClassFiles(read.files)).map(({ fileName }) => fileName);
      report = `Added ${plural(read.files.length - repeats.length, 'file')}.`;
      if (repeats.length > 0) report += ` Here already, and counted once: ${listOf(repeats)}.`;
    } catch (error) {
      report = '';
      reportFailure('keep these files', error);
    }
  }

  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    isOver = event.type === 'dragover';
    if (event.type === 'drop') void add(uploadedFiles(event.dataTransfer.files));
  }
</script>

<!-- The whole page takes drops, or the browser would open a file that missed. -->
<svelte:document ondragover={onDrag} ondragleave={onDrag} ondrop={onDrag} />

<div class={['target hstack wrap break-words', { isOver }]}>
  <div class="button-row">
    <FileButton label="Add results" takes="files" onPick={add} />
    <FileButton label="Open a set-up file" takes="file" onPick={openSetupFile} />
  </div>
  <div role="status">
    <Note>{report || 'Or drop the students’ results anywhere on this page, all at once.'}</Note>
  </div>
</div>
{#if refusals.length > 0}
  <div class="vstack">
    {#each refusals as message, index (index)}<FaultCard message="Left out: {message}" />{/each}
  </div>
{/if}

<style>
  .target {
    gap: 0.6rem 1rem;
    padding: 0.85rem 1rem;
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius);
  }

  .isOver {
    background: var(--hover);
  }
</style>
