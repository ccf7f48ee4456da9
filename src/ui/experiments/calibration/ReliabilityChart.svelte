<script lang="ts">
  import type { Reliability } from '../../../lab/experiments/calibration/curves.ts';
  import { percent } from '../../../lab/runs/labels.ts';
  import Plot from './Plot.svelte';
  import { shares } from './plotting.ts';

  let { reliability }: { reliability: Reliability } = $props();

  const across = shares('Chance of being wrong, by the gate');
  const up = shares('Really wrong, with its 95% interval');
  const { bins, ece, brier } = $derived(reliability);
</script>

<Plot
  title="Reliability"
  figures="Calibration error {ece.toFixed(3)}, Brier {brier.toFixed(3)}"
  reading="Each dot is a group of drafts; on the dashed line, they were wrong just as often as the gate said."
  {across}
  {up}
>
  {#snippet children(x, y)}
    <path class="reference" d="M{x(0)} {y(0)}L{x(1)} {y(1)}" />
    {#each bins as { count, predicted, observed, interval }, at (at)}
      <g>
        <title>{count} drafts: {percent(predicted)} expected, {percent(observed)} wrong</title>
        <path d="M{x(predicted)} {y(interval.low)}V{y(interval.high)}" />
        <circle cx={x(predicted)} cy={y(observed)} r="4.5" />
      </g>
    {/each}
  {/snippet}
</Plot>

<style>
  g path {
    stroke: var(--draft);
    stroke-opacity: 0.5;
    stroke-width: 1.5;
  }

  circle {
    fill: var(--draft);
  }
</style>
