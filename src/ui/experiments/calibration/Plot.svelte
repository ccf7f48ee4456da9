<!-- @component A chart's card and axes, with a threshold to drag across it if it has a slider. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { AXIS_HEIGHT, drawAxes } from '../../../lab/charts/axes.ts';
  import { Canvas } from '../../../lab/charts/canvas.ts';
  import { trustChart } from '../../trusted-types.ts';
  import Note from '../../components/Note.svelte';
  import Handle from './Handle.svelte';
  import { axisOf, type AxisPlan, type Scale } from './plotting.ts';
  import type { Slider } from './stops.ts';

  interface Props {
    title: string;
    /** Stands beside the title. */
    figures?: string;
    /** How to read it. */
    reading: string;
    across: AxisPlan;
    up: AxisPlan;
    slider?: Slider;
    children: Snippet<[x: Scale, y: Scale]>;
  }

  let { title, figures, reading, across, up, slider, children }: Props = $props();

  const TOP = 40;
  const BOTTOM = 240;
  const HEIGHT = BOTTOM + AXIS_HEIGHT;

  let room = $state(0);
  const canvas = $derived(new Canvas({ width: room, interactive: true }));
  const box = $derived({ left: 50, top: TOP, right: canvas.width - 24, bottom: BOTTOM });
  const x = $derived(axisOf(across, [box.left, box.right], room < 400 ? 4 : 5));
  const y = $derived(axisOf(up, [BOTTOM, TOP], 4));
</script>

<figure>
  <header>
    <h3>{title}</h3>
    {#if figures}<Note>{figures}</Note>{/if}
  </header>
  <div class="plot" bind:clientWidth={room}>
    <svg viewBox="0 0 {canvas.width} {HEIGHT}" role="img" aria-label={title} font-size="12">
      <!-- eslint-disable-next-line svelte/no-at-html-tags -- The axes escape all their text. -->
      <g>{@html trustChart(drawAxes(canvas, box, x, y).source)}</g>
      {@render children(x.at, y.at)}
    </svg>
    {#if slider}<Handle {slider} {box} x={x.at} />{/if}
  </div>
  <figcaption><Note>{reading}</Note></figcaption>
</figure>

<style>
  figure {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    margin: 0;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);

    &:last-child:nth-child(odd) {
      grid-column: 1 / -1;
    }
  }

  header {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    justify-content: space-between;
    gap: 0 0.75rem;
    padding: 0.65rem 0.75rem 0;
  }

  h3 {
    margin: 0;
    font-size: 0.875rem;
    font-weight: 600;
  }

  .plot {
    position: relative;
  }

  svg {
    display: block;

    :global(.curve) {
      fill: none;
      stroke: var(--draft);
      stroke-width: 2;
      stroke-linejoin: round;
    }

    :global(.reference) {
      stroke: var(--ink-soft);
      stroke-dasharray: 5 4;
    }

    :global(.marker) {
      fill: var(--doubt);
      stroke: var(--card);
      stroke-width: 2;
    }
  }

  figcaption {
    padding: 0.25rem 0.75rem 0.75rem;
  }
</style>
