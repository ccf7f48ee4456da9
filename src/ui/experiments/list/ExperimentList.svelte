<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { Fault } from '../../../reflection/fault.ts';
  import { listExperiments } from '../../../store/experiments.ts';
  import { reportFailure } from '../../notices.svelte.ts';
  import FaultCard from '../../parts/FaultCard.svelte';
  import { currentRoute, navigate } from '../../shell/router.svelte.ts';
  import { stored } from '../../stored.svelte.ts';
  import { addressOf, NEW, SCREEN } from '../addresses.ts';
  import FileButton from '../parts/FileButton.svelte';
  import Meter from '../parts/Meter.svelte';
  import Note from '../parts/Note.svelte';
  import Page from '../parts/Page.svelte';
  import type { Picked } from '../picked.ts';
  import ExperimentCard from './ExperimentCard.svelte';

  const rows = stored(() => listExperiments);
  let opening = $state<{ done: number; total: number } | null>(null);
  let refusal = $state('');

  async function open(files: Picked[]): Promise<void> {
    refusal = '';
    opening = { done: 0, total: 1 };
    try {
      const { openFolder } = await import('./open-folder.ts');
      const id = await openFolder(files, (done, total) => (opening = { done, total }));
      const { screen, item } = currentRoute();
      if (screen === SCREEN && !item) navigate(SCREEN, id);
    } catch (error) {
      if (error instanceof Fault) refusal = `Nothing was opened. ${error.message}`;
      else reportFailure('open this folder', error);
    } finally {
      opening = null;
    }
  }
</script>

<Page title="Experiments">
  <div class="intro">
    <h2>Does a second thought pay?</h2>
    <p>
      Give a model questions with known answers, with and without reflection. You get what each
      strategy gained, what it cost, and whether the difference is real. It all runs on this device.
    </p>
    <div class="button-row">
      <a class="button primary" href={addressOf(NEW)}><Plus size={16} /> New experiment</a>
      <FileButton label="Open a run folder" takes="folder" disabled={!!opening} onPick={open} />
    </div>
    <Note>
      Long runs are quicker on the command line: <code>second-thought run --out FOLDER</code> writes a
      folder that opens here.
    </Note>
  </div>
  {#if opening}<Meter label="Opening the folder" {...opening} />{/if}
  {#if refusal}<FaultCard message={refusal} />{/if}
  {#if rows.current?.length}
    <ul aria-label="Experiments">
      {#each rows.current as row (row.id)}<ExperimentCard {row} />{/each}
    </ul>
  {/if}
</Page>

<style>
  .intro,
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.75rem;
    margin: 0;
    padding: 0;
  }

  h2 {
    margin: 1rem 0 0;
    font: 600 1.875rem/1.2 var(--serif);
    letter-spacing: -0.015em;
  }

  p {
    max-width: 38rem;
    margin: 0 0 0.25rem;
    color: var(--ink-soft);
  }

  code {
    font: 0.75rem var(--mono);
  }
</style>
