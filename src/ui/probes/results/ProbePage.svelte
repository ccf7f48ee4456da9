<script lang="ts">
  import { PROBE_EXPORTS, probeCommand } from '../../../lab/probes/exports.ts';
  import { methodOf } from '../../../lab/probes/report.ts';
  import { titleOf } from '../../../lab/runs/run.ts';
  import ExportMenu from '../../components/ExportMenu.svelte';
  import Note from '../../components/Note.svelte';
  import Repeat from '../../runs/Repeat.svelte';
  import RunPage from '../../runs/RunPage.svelte';
  import HandIn from '../classroom/HandIn.svelte';
  import ShareProbe from '../classroom/ShareProbe.svelte';
  import { kind } from '../kind.ts';
  import Results from './Results.svelte';

  let { id }: { id: string } = $props();
</script>

<RunPage {kind} {id}>
  {#snippet actions({ probe, results, summary })}
    <ShareProbe small hasMore={probe.source.kind === 'task'} plan={async () => probe} />
    {#if results.length > 0}
      <HandIn {probe} {results} />
      <ExportMenu
        title={titleOf(probe)}
        formats={PROBE_EXPORTS}
        filesOf={({ files }) => files(probe, results, summary)}
      />
    {/if}
  {/snippet}
  {#snippet children(findings)}
    {const { probe, results } = $derived(findings)}
    {#if results.length > 0}<Results {findings} />{/if}
    <Repeat command={probeCommand(probe)} method={methodOf(probe, results)}>
      {#if probe.source.kind === 'file' && !probe.origin}
        <Note>
          These items were drawn from those of an earlier probe, so the command may draw others from
          the file.
        </Note>
      {/if}
    </Repeat>
  {/snippet}
</RunPage>
