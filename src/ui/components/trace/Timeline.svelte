<!-- @component Every stage in order. The many stages of a tree search fold into one line. -->
<script lang="ts">
  import { stagesOf } from '../../../reflection/stages.ts';
  import { plural } from '../../../reflection/text/words.ts';
  import type { Trace } from '../../../reflection/trace.ts';
  import { describeCost } from './captions.ts';
  import Fold from './Fold.svelte';
  import { isOfSearch } from './layout.ts';
  import TimelineStep from './TimelineStep.svelte';

  let { trace }: { trace: Trace } = $props();

  const search = $derived(trace.stages.filter((stage) => isOfSearch(stage, trace)));
  let open = $state(false);
</script>

<ol aria-label="Steps">
  {#each trace.stages as stage (stage.id)}
    {#if stage === search[0]}
      <li>
        <Fold
          label="Tree search: {plural(stagesOf(trace, 'step').length, 'step')}"
          {open}
          onToggle={() => (open = !open)}
        />
        {describeCost(search)}
      </li>
    {/if}
    {#if open || !search.includes(stage)}<TimelineStep {stage} {trace} />{/if}
  {/each}
</ol>

<style>
  ol {
    margin: 0;
    padding: 0;
    list-style: none;
  }

  li {
    margin: 0 0 0.4rem -0.45rem;
    color: var(--ink-soft);
    font-size: 0.75rem;
  }
</style>
