<script lang="ts">
  import {
    kindHeading,
    kindSentences,
    type KindReport,
  } from '../../../lab/experiments/calibration/assess.ts';
  import Note from '../../components/Note.svelte';

  let { kinds }: { kinds: KindReport[] } = $props();
</script>

<div role="status">
  {#each kinds as report (report.kind)}
    <p><strong>{kindHeading(report)}.</strong> {kindSentences(report).join(' ')}</p>
  {/each}
  {#if kinds.some(({ current }) => current)}
    <Note>
      AUROC is how often a wrong draft scores above a right one: a coin toss gets 0.50. Intervals
      are 95%.
      {#if kinds.some(({ fitted }) => fitted)}Each draft is scored by a fit that never saw it.{/if}
    </Note>
  {/if}
</div>

<style>
  div {
    display: grid;
    gap: 0.35rem;
    max-width: 54rem;
  }

  p {
    margin: 0;
  }

  strong {
    font-weight: 600;
  }
</style>
