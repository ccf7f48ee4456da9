<script lang="ts">
  import { calibrationsUsed } from '../../../lab/experiments/experiment.ts';
  import { methodOf, repeatCommand } from '../../../lab/experiments/exports/describe.ts';
  import { EXPORTS } from '../../../lab/experiments/exports/formats.ts';
  import { titleOf } from '../../../lab/runs/run.ts';
  import ExportMenu from '../../components/ExportMenu.svelte';
  import Note from '../../components/Note.svelte';
  import Repeat from '../../runs/Repeat.svelte';
  import RunPage from '../../runs/RunPage.svelte';
  import { kind } from '../../runs/experiment-kind.ts';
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
  {#snippet children(snapshot, { fileOptions })}
    {#if snapshot.results.length > 0}<Results {snapshot} />{/if}
    {const { experiment, results } = $derived(snapshot)}
    <Repeat
      command={repeatCommand(experiment, results, fileOptions)}
      method={[
        ...methodOf(experiment, results),
        ['Version', `Second Thought ${experiment.appVersion}`],
      ]}
    >
      {#if experiment.source.kind === 'file' && !fileOptions}
        <Note>
          Add any options with which the file was first read, such as --input and --target.
        </Note>
      {/if}
      {#if calibrationsUsed(experiment, results).length > 0}
        <Note>This run used your own calibration. Export it, and save it as calibration.json.</Note>
      {/if}
    </Repeat>
  {/snippet}
</RunPage>
