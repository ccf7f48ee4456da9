<script lang="ts">
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import { untrack } from 'svelte';
  import { messageOf } from '../../../reflection/fault.ts';
  import { loadExperimentRow, loadPlan } from '../../../store/experiments.ts';
  import FaultCard from '../../parts/FaultCard.svelte';
  import { stored } from '../../stored.svelte.ts';
  import { addressOf, AGAIN } from '../addresses.ts';
  import { ranOnCommandLine } from '../browser-models.ts';
  import { describeExperiment } from '../describe.ts';
  import BackLink from '../parts/BackLink.svelte';
  import Note from '../parts/Note.svelte';
  import Page from '../parts/Page.svelte';
  import RunPanel from '../run/RunPanel.svelte';
  import { stateOf } from '../run/runs.svelte.ts';
  import StateBadge from '../run/StateBadge.svelte';
  import ExportMenu from './ExportMenu.svelte';
  import { loadFindings, type Findings } from './findings.ts';
  import Method from './Method.svelte';
  import { paced } from './paced.ts';
  import Results from './Results.svelte';

  let { id }: { id: string } = $props();

  const saved = stored(() => () => loadExperimentRow(id));
  const row = $derived(saved.current);
  const progress = $derived(row && `${row.done}/${row.total}`);
  let findings = $state.raw<Findings | null>(null);
  let fault = $state('');

  const refresh = paced(async () => {
    if (!row) return;
    try {
      // A plan changes only by growing, when its folder is opened again.
      const plan = findings?.experiment;
      const isCurrent = plan && plan.items.length * plan.models.length === row.total;
      findings = await loadFindings(isCurrent ? plan : await loadPlan(id));
      fault = '';
    } catch (error) {
      fault = `The results could not be worked out. ${messageOf(error)}`;
    }
  });

  $effect(() => {
    if (progress) untrack(refresh);
  });
</script>

<Page title={row === null ? 'Not found' : (row?.title ?? 'Experiment')} wide>
  <div class="head">
    <div class="button-row">
      <BackLink />
      {#if row}
        <div class="button-row">
          <a class="button small" href={addressOf(AGAIN + id)}>
            <RotateCw size={14} />
            {ranOnCommandLine(row) ? 'Run again in this browser' : 'Run again'}
          </a>
          {#if findings?.results.length}<ExportMenu {findings} />{/if}
        </div>
      {/if}
    </div>
    {#if row}
      <div class="about">
        <span role="status"><StateBadge state={stateOf(row)} /></span>
        <Note>{describeExperiment(row)}</Note>
      </div>
    {/if}
  </div>
  {#if row}
    {#if row.done < row.total}<RunPanel {row} state={stateOf(row)} />{/if}
    {#if fault}<FaultCard message={fault} />{/if}
    {#if findings}
      {#if findings.results.length > 0}<Results {findings} />{/if}
      <Method {findings} fileOptions={row.fileOptions} />
    {:else if !fault}
      <Note>Working out the results…</Note>
    {/if}
  {:else if row === null}
    <FaultCard message="This experiment is not on this device. It may have been deleted." />
  {/if}
</Page>

<style>
  .head {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
  }

  .about {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 0.75rem;

    span {
      display: flex;
    }
  }
</style>
