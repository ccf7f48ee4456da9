<!-- @component The saved runs of one kind, and the ways to add one. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { Fault } from '../../engine/fault.ts';
  import { reportFailure } from '../notices.svelte.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import { currentRoute, hrefOf, navigate } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import { NEW } from './routes.ts';
  import FileButton from '../components/FileButton.svelte';
  import Meter from '../components/Meter.svelte';
  import Note from '../components/Note.svelte';
  import type { UploadedFile } from '../../lab/runs/uploads.ts';
  import type { RunKind } from './kind.ts';
  import RunCard from './RunCard.svelte';

  let { kind, label }: { kind: RunKind; label: string } = $props();

  const rows = stored(() => () => kind.store.list());
  let opening = $state<{ done: number; total: number } | null>(null);
  let refusal = $state('');

  async function open(files: UploadedFile[]): Promise<void> {
    refusal = '';
    opening = { done: 0, total: 1 };
    try {
      const { openUploadedFolder } = await import('../../lab/runs/folder.ts');
      const { plan, items } = await openUploadedFolder(
        await kind.loadFolderFormat(),
        files,
        (done, total) => (opening = { done, total }),
      );
      await kind.store.importRun(plan, items);
      const { screen, item } = currentRoute();
      if (screen === kind.screen && !item) navigate(screen, plan.id);
    } catch (error) {
      if (error instanceof Fault) refusal = `Nothing was opened. ${error.message}`;
      else reportFailure('open this folder', error);
    } finally {
      opening = null;
    }
  }
</script>

<div class="vstack gap-md">
  <div class="button-row">
    <a class="button primary" href={hrefOf(kind.screen, NEW)}>
      <Plus size={16} /> New {kind.store.noun}
    </a>
    <FileButton label="Open a run folder" takes="folder" disabled={!!opening} onPick={open} />
  </div>
  <Note>
    Long runs are quicker on the command line:
    <code>second-thought {kind.command} --out FOLDER</code> writes a folder that opens here.
  </Note>
</div>
{#if opening}<Meter label="Opening the folder" {...opening} />{/if}
{#if refusal}<FaultCard message={refusal} />{/if}
{#if rows.current?.length}
  <ul class="vstack gap-md" aria-label={label}>
    {#each rows.current as row (row.id)}<RunCard {kind} {row} />{/each}
  </ul>
{/if}

<style>
  code {
    font: 0.75rem var(--mono);
  }
</style>
