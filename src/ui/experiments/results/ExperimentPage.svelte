<script lang="ts">
  import { EXPORTS } from '../../../lab/experiments/exports/formats.ts';
  import { titleOf } from '../../../lab/runs/run.ts';
  import ExportMenu from '../../components/ExportMenu.svelte';
  import RunPage from '../../runs/RunPage.svelte';
  import { kind } from '../kind.ts';
  import Method from './Method.svelte';
  import Results from './Results.svelte';

  let { id }: { id: string } = $props();
</script>

<RunPage {kind} {id}>
  {#snippet actions({ experiment, results, summary })}
    {#if results.length > 0}
      <ExportMenu
        title={titleOf(experiment)}
        formats={EXPORTS}
        filesOf={({ files }) => files(experiment, results, summary)}
      />
    {/if}
  {/snippet}
  {#snippet children(findings, { fileOptions })}
    {#if findings.results.length > 0}<Results {findings} />{/if}
    <Method {findings} {fileOptions} />
  {/snippet}
</RunPage>
