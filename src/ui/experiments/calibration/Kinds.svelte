<script lang="ts">
  import type { KindReport } from '../../../lab/calibration/assess.ts';
  import { kindHeading, kindSentences } from '../../../lab/calibration/wording.ts';
  import Note from '../parts/Note.svelte';

  let { kinds }: { kinds: KindReport[] } = $props();
</script>

<div role="status">
  {#each kinds as report (report.kind)}
    <p><strong>{kindHeading(report)}.</strong> {kindSentences(report).join(' ')}</p>
  {/each}
  {#if kinds.some(({ fitted }) => fitted)}
    <Note>Every draft here is scored by a fit that never saw it. Intervals are 95%.</Note>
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
