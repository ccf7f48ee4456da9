<script lang="ts">
  import type { UploadedFile } from '../../../lab/runs/uploads.ts';
  import { hasColumns } from '../../../lab/tasks/files/read.ts';
  import { quoteAll } from '../../../lab/tasks/files/table.ts';
  import { plural } from '../../../reflection/text/words.ts';
  import BadRows from '../../components/BadRows.svelte';
  import FaultCard from '../../components/FaultCard.svelte';
  import FileButton from '../../components/FileButton.svelte';
  import Note from '../../components/Note.svelte';
  import { withoutFlags } from '../../components/upload.svelte.ts';
  import UploadPicker from '../../runs/UploadPicker.svelte';
  import ColumnMapping from './ColumnMapping.svelte';
  import Preview from './Preview.svelte';
  import type { QuestionUpload } from './question-upload.svelte.ts';

  let { upload }: { upload: QuestionUpload } = $props();

  const reading = $derived(upload.reading);
  const fault = $derived(upload.fault ?? reading?.fault);
  const files = $derived(upload.origin && 'files' in upload.origin ? upload.origin.files : []);
  const isPlainText = $derived(files.length === 1 && !hasColumns(files[0].path));
</script>

<UploadPicker
  {upload}
  holding="with a question and its answer in each row, or a text and its translation, line by line"
>
  {#snippet buttons()}
    {#if isPlainText}
      <FileButton
        label="Add its translation"
        takes="file"
        onPick={([reference]) => upload.open({ files, reference })}
      />
    {/if}
  {/snippet}
</UploadPicker>

<div class="found hstack wrap spread text-md break-words">
  <strong role="status">
    {#if upload.busy}Reading…{:else if reading}{reading.name}: {plural(
        reading.count,
        'question',
      )}{/if}
  </strong>
  {#if reading?.delimited}
    <label>
      <input
        type="checkbox"
        bind:checked={() => upload.header, (header) => upload.open(upload.origin!, header)}
      />
      The first row names the columns
    </label>
  {/if}
</div>
{#if fault}<FaultCard message={withoutFlags(fault)} />{/if}
{#if reading}
  <ColumnMapping {upload} {reading} />
  {#if reading.mapping.scorer === 'sql'}
    {const use = (databases: UploadedFile[]): void => upload.useDatabases(databases)}
    <div class="button-row">
      <FileButton label="Choose a folder of databases" takes="folder" onPick={use} />
      <FileButton label="Choose database files" takes="files" onPick={use} />
    </div>
    <Note>
      {reading.databases.length > 0
        ? `Databases in use: ${quoteAll(reading.databases)}.`
        : 'A database is a SQLite file, a .sql script, or a folder with schema.sql and CSV files.'}
    </Note>
  {/if}
  {#if reading.preview.length > 0}<Preview items={reading.preview} />{/if}
  {#each reading.notices as notice, index (index)}<Note>{withoutFlags(notice)}</Note>{/each}
  {#key reading}<BadRows {upload} />{/key}
{/if}

<style>
  .found {
    gap: 0.25rem 1rem;
  }
</style>
