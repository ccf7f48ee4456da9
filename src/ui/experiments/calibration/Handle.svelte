<!-- @component The threshold, lying over a chart. All of the plot is its track. -->
<script lang="ts">
  import ChevronsLeftRight from '@lucide/svelte/icons/chevrons-left-right';
  import type { Box } from '../../../lab/charts/labels.ts';
  import type { Scale } from './plotting.ts';
  import { nearest, stopAfterKey, type Slider } from './stops.ts';

  let { slider, box, x }: { slider: Slider; box: Box; x: Scale } = $props();

  let track: HTMLElement;

  function follow({ pointerId, clientX }: PointerEvent): void {
    if (!track.hasPointerCapture(pointerId)) return;
    const pixels = slider.stops.map((stop) => x(stop));
    slider.onMove(nearest(pixels, clientX - track.getBoundingClientRect().left));
  }

  function onpointerdown(event: PointerEvent): void {
    if (event.button !== 0) return;
    track.setPointerCapture(event.pointerId);
    // A finger may be about to scroll the page, which cancels the pointer before it lifts.
    if (event.pointerType !== 'touch') follow(event);
  }

  function onkeydown(event: KeyboardEvent): void {
    const stop = stopAfterKey(event.key, slider);
    if (stop === null) return;
    event.preventDefault();
    slider.onMove(stop);
  }
</script>

<div
  bind:this={track}
  class="track"
  role="slider"
  tabindex="0"
  aria-label={slider.label}
  aria-valuemin={0}
  aria-valuemax={slider.stops.length - 1}
  aria-valuenow={slider.at}
  aria-valuetext={slider.text}
  style:top="{box.top}px"
  style:height="{box.bottom - box.top}px"
  {onpointerdown}
  onpointermove={follow}
  onpointerup={follow}
  {onkeydown}
>
  <div class="line" style:left="{x(slider.stops[slider.at])}px">
    <span><ChevronsLeftRight size={14} /></span>
  </div>
</div>

<style>
  .track {
    position: absolute;
    inset-inline: 0;
    outline: none;
    cursor: ew-resize;
    touch-action: pan-y;
    user-select: none;

    &:focus-visible span {
      outline: 2px solid var(--focus);
      outline-offset: 2px;
    }
  }

  .line {
    position: absolute;
    inset-block: 0;
    border-left: 1px solid var(--ink);
    translate: -50%;
  }

  span {
    position: absolute;
    display: grid;
    place-items: center;
    width: 1.75rem;
    height: 1.125rem;
    border-radius: 1rem;
    background: var(--accent);
    color: var(--on-accent);
    translate: -50% -50%;
  }
</style>
