<script lang="ts">
  import { extent } from 'simple-statistics';
  import type { Replay } from '../../../lab/experiments/calibration/curves.ts';
  import { percent, signedPoints } from '../../../lab/runs/labels.ts';
  import Plot from './Plot.svelte';
  import { pathThrough, type AxisPlan } from './plotting.ts';
  import { describeCut } from './stops.ts';

  interface Props {
    replayed: Replay;
    arm: string;
    step: number;
    onPick: (step: number) => void;
  }

  let { replayed, arm, step, onPick }: Props = $props();

  // So that a flat curve still has axes.
  const LEAST_GAIN = 0.02;
  const LEAST_COST = 1.05;

  const { points, random } = $derived(replayed);
  const costs = $derived(points.map(({ cost }) => cost));
  const at = $derived(Math.min(step, points.length - 1));

  const across: AxisPlan = $derived({
    title: 'Compute, relative to the plain drafts',
    domain: extent([1, LEAST_COST, ...costs]),
    text: (cost) => `${Number(cost.toFixed(3))}×`,
  });
  const up: AxisPlan = $derived({
    title: 'Gain over the plain drafts, in points',
    domain: extent([0, LEAST_GAIN, ...points.map(({ gain }) => gain)]),
    text: (gain) => signedPoints(gain).replace(/\.0$/, ''),
  });
</script>

<Plot
  title="Gain against cost"
  figures={random ? arm : `${arm}, known up to ${percent(points.at(-1)!.activation)} of replies`}
  reading={random
    ? 'Drag the threshold: the further the curve is above the dashed line of a random gate, the better the gate spends.'
    : 'Drag the threshold: the steeper the curve, the more each further reflection gains.'}
  {across}
  {up}
  slider={{
    label: 'Threshold, by cost',
    stops: costs,
    at,
    text: `${describeCut(points[at])}, for ${signedPoints(points[at].gain)} points`,
    onMove: onPick,
  }}
>
  {#snippet children(x, y)}
    {#if random}
      <path class="reference" d={pathThrough(random.map(({ cost, gain }) => [x(cost), y(gain)]))} />
    {/if}
    <path class="curve" d={pathThrough(points.map(({ cost, gain }) => [x(cost), y(gain)]))} />
    {#if at === step}
      <circle class="marker" cx={x(points[at].cost)} cy={y(points[at].gain)} r="6" />
    {/if}
  {/snippet}
</Plot>
