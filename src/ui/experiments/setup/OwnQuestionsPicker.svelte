<script lang="ts">
  import type { Picked } from '../../../lab/runs/uploads.ts';
  import { hasColumns } from '../../../lab/tasks/files/read.ts';
  import { quoteAll } from '../../../lab/tasks/files/table.ts';
  import { plural } from '../../../reflection/text/words.ts';
  import BadRows from '../../components/BadRows.svelte';
  import DataSetPicker from '../../components/DataSetPicker.svelte';
  import DropZone from '../../components/DropZone.svelte';
  import FaultCard from '../../components/FaultCard.svelte';
  import FileButton from '../../components/FileButton.svelte';
  import Note from '../../components/Note.svelte';
  import { withoutFlags } from '../../components/upload.svelte.ts';
  import ColumnMapping from './ColumnMapping.svelte';
  import type { OwnQuestions } from './own-questions.svelte.ts';
  import Preview from './Preview.svelte';

  let { own }: { own: OwnQuestions } = $props();

  const reading = $derived(own.reading);
  const fault = $derived(own.fault ?? reading?.fault);
  const files = $derived(own.origin && 'files' in own.origin ? own.origin.files : []);
  const isPlainText = $derived(files.length === 1 && !hasColumns(files[0].path));
</script>

<DropZone
  {own}
  holding="with a question and its answer in each row, or a text and its translation, line by line"
>
  {#if isPlainText}
    <FileButton
      label="Add its translation"
      takes="file"
      onPick={([reference]) => own.open({ files, reference })}
    />
  {/if}
</DropZone>
<DataSetPicker {own} />

<div class="found hstack wrap spread text-md break-words">
  <strong role="status">
    {#if own.busy}Reading…{:else if reading}{reading.name}: {plural(reading.count, 'question')}{/if}
  </strong>
  {#if reading?.delimited}
    <label>
      <input
        type="checkbox"
        bind:checked={() => own.header, (header) => own.open(own.origin!, header)}
      />
      The first row names the columns
    </label>
  {/if}
</div>
{#if fault}<FaultCard message={withoutFlags(fault)} />{/if}
{#if reading}
  <ColumnMapping {own} {reading} />
  {#if reading.mapping.scorer === 'sql'}
    {const use = (picked: Picked[]): void => own.useDatabases(picked)}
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
  {#key reading}<BadRows {own} />{/key}
{/if}

<style>
  .found {
    gap: 0.25rem 1rem;
  }
</style>
