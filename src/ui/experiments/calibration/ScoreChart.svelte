<script lang="ts">
  import { scaleLinear } from 'd3-scale';
  import type { Draft } from '../../../lab/experiments/calibration/calibrate.ts';
  import type { Cut } from '../../../lab/experiments/calibration/curves.ts';
  import Plot from './Plot.svelte';
  import type { AxisPlan } from './plotting.ts';
  import { describeCut } from './stops.ts';

  interface Props {
    drafts: (Draft & { score: number })[];
    /** From the highest threshold down, which is from right to left here. */
    cuts: Cut[];
    step: number;
    onPick: (step: number) => void;
  }

  let { drafts, cuts, step, onPick }: Props = $props();

  const BARS = 24;
  // So that every tick is a whole number of drafts.
  const LEAST_COUNT = 4;

  const stops = $derived(cuts.map(({ threshold }) => threshold).reverse());
  const edges = $derived(
    scaleLinear()
      .domain([0, cuts[0].threshold || 1])
      .nice(BARS)
      .ticks(BARS),
  );
  const bars = $derived.by(() => {
    const bars = edges.slice(1).map((to, at) => ({ from: edges[at], to, all: 0, wrong: 0 }));
    for (const { score, wrong } of drafts) {
      const bar = bars.find(({ to }) => score < to) ?? bars.at(-1)!;
      bar.all++;
      bar.wrong += Number(wrong);
    }
    return bars.filter(({ all }) => all > 0);
  });
  const isMarked = $derived(drafts.some(({ wrong }) => wrong));

  const across: AxisPlan = $derived({
    title: 'Doubt, in bits',
    domain: [0, edges.at(-1)!],
    text: String,
  });
  const up: AxisPlan = $derived({
    title: 'Drafts',
    domain: [0, Math.max(LEAST_COUNT, ...bars.map(({ all }) => all))],
    text: String,
  });
</script>

<Plot
  title="Spread of scores"
  figures={isMarked ? 'Wrong drafts in orange, right ones in blue' : undefined}
  reading="Drag the threshold: the gate fires on every draft to its right, and on any that fails a check."
  {across}
  {up}
  slider={{
    label: 'Threshold, by doubt',
    stops,
    at: cuts.length - 1 - step,
    text: describeCut(cuts[step]),
    onMove: (at) => onPick(cuts.length - 1 - at),
  }}
>
  {#snippet children(x, y)}
    {#each bars as { from, to, all, wrong } (from)}
      {const column = $derived({ x: x(from) + 0.5, width: x(to) - x(from) - 1 })}
      <rect {...column} y={y(all)} height={y(wrong) - y(all)} fill="var(--draft)" opacity="0.55" />
      <rect {...column} y={y(wrong)} height={y(0) - y(wrong)} fill="var(--doubt)" opacity="0.85" />
    {/each}
  {/snippet}
</Plot>
