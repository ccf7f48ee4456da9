<script lang="ts">
  import { estimateText, type Assessment } from '../../../lab/experiments/calibration/assess.ts';
  import { percent } from '../../../lab/runs/labels.ts';
  import Plot from './Plot.svelte';
  import { pathThrough, shares } from './plotting.ts';

  let { roc, threshold }: { roc: NonNullable<Assessment['roc']>; threshold: number } = $props();

  const across = shares('Right drafts flagged');
  const up = shares('Wrong drafts caught');

  const { curve, auroc } = $derived(roc);
  const here = $derived(curve.findLast((point) => point.threshold >= threshold) ?? curve[0]);
</script>

<Plot
  title="ROC curve"
  figures="AUROC {estimateText(auroc)}"
  reading="Nearer the top left is better: at the dot, doubt alone catches {percent(
    here.caught,
  )} of wrong drafts and flags {percent(here.falseAlarms)} of right ones."
  {across}
  {up}
>
  {#snippet children(x, y)}
    <path class="reference" d="M{x(0)} {y(0)}L{x(1)} {y(1)}" />
    <path class="curve" d={pathThrough(curve.map((at) => [x(at.falseAlarms), y(at.caught)]))} />
    <circle class="marker" cx={x(here.falseAlarms)} cy={y(here.caught)} r="6" />
  {/snippet}
</Plot>
