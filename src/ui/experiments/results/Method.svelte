<script lang="ts">
  import { calibrationsUsed } from '../../../lab/experiments/experiment.ts';
  import { methodOf, repeatCommand } from '../../../lab/experiments/exports/describe.ts';
  import type { FileOptions } from '../../../lab/runs/uploads.ts';
  import Note from '../../components/Note.svelte';
  import Repeat from '../../runs/Repeat.svelte';
  import type { Findings } from '../kind.ts';

  let { findings, fileOptions }: { findings: Findings; fileOptions: FileOptions | null } = $props();

  const { experiment, results } = $derived(findings);
  const command = $derived.by(() => {
    if (!fileOptions) return repeatCommand(experiment, results);
    const source = { kind: 'file', name: fileOptions.file } as const;
    return [repeatCommand({ ...experiment, source }, results), ...fileOptions.words].join(' ');
  });
  const method = $derived([
    ...methodOf(experiment, results),
    ['Version', `Second Thought ${experiment.appVersion}`],
  ]);
</script>

<Repeat {command} {method}>
  {#if experiment.source.kind === 'file' && !fileOptions}
    <Note>Add any options with which the file was first read, such as --input and --target.</Note>
  {/if}
  {#if calibrationsUsed(experiment, results).length > 0}
    <Note>This run used your own calibration. Export it, and save it as calibration.json.</Note>
  {/if}
</Repeat>
