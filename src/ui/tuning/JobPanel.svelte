<!-- @component The progress of scoring or of measuring loss, while it runs. -->
<script lang="ts">
  import { displayName } from '../../engine/catalogue.ts';
  import WorkPanel from '../runs/WorkPanel.svelte';
  import { formatCount } from '../format.ts';
  import { jobs, type JobKind } from './jobs.svelte.ts';

  let { id, kind }: { id: string; kind: JobKind } = $props();

  const job = $derived(jobs.get(id));
</script>

{#if job?.kind === kind}
  {const phase = $derived(job.work.phase)}
  {const { done = 0, total = 0 } = $derived(
    phase.name === 'running' ? phase : { done: 0, total: 0 },
  )}
  <WorkPanel
    heading={total > 0 ? `${formatCount(done)} of ${formatCount(total)} rows` : 'Starting'}
    meter={{ label: 'Rows done', done, total: total || 1 }}
    note={phase.name === 'queued'
      ? 'It starts when the work before it ends or is paused.'
      : 'Finished rows are saved, so you can pause and go on later.'}
    run={job.work}
    nameModel={(spec) => displayName(spec.id)}
    onResume={() => {}}
  />
{/if}
