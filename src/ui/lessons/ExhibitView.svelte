<!-- @component A recording, in the view that the live screen has. -->
<script lang="ts">
  import Bubble from '../components/Bubble.svelte';
  import RunView from '../probes/playground/RunView.svelte';
  import RecordedLabel from '../recorded/RecordedLabel.svelte';
  import Reply from '../components/trace/Reply.svelte';
  import type { Exhibit } from './lessons.ts';

  let { exhibit }: { exhibit: Exhibit } = $props();

  /** A label that the person overrules changes only this. */
  let shown = $derived(exhibit);
  const { trace } = $derived('run' in shown ? shown.run : shown.reply);
</script>

<section aria-label="Recording">
  <RecordedLabel model={trace.stages[0].model!} />
  {#if 'run' in shown}
    <Bubble text={shown.run.setup.question.input} />
    <RunView run={shown.run} onChange={(run) => (shown = { run })} />
  {:else}
    <Bubble text={shown.reply.question} />
    <Reply {trace} question={shown.reply.question} showDoubt isLesson={shown.showsGate} />
  {/if}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.85rem;
  }
</style>
