<!-- @component A slider that lies over a chart, with the whole plot as its track. -->
<script lang="ts" module>
  export function nearestIndex(values: number[], wanted: number): number {
    const gap = (at: number): number => Math.abs(values[at] - wanted);
    return values.reduce((best, _, at) => (gap(at) < gap(best) ? at : best), 0);
  }
</script>

<script lang="ts">
  import ChevronsLeftRight from '@lucide/svelte/icons/chevrons-left-right';
  import type { Frame } from '../../../lab/charts/figure.ts';

  interface Props {
    label: string;
    frame: Frame;
    /** The values on the x axis that can be chosen, from left to right. */
    stops: number[];
    index: number;
    /** The chosen value, for a screen reader. */
    valueText: string;
    onMove: (index: number) => void;
  }

  let { label, frame, stops, index, valueText, onMove }: Props = $props();

  // How many presses of a key cross the whole track.
  const ARROW_STEPS = 100;
  const PAGE_STEPS = 10;

  let track: HTMLElement;

  function follow({ pointerId, clientX }: PointerEvent): void {
    if (!track.hasPointerCapture(pointerId)) return;
    const pixels = stops.map((stop) => frame.x(stop));
    onMove(nearestIndex(pixels, clientX - track.getBoundingClientRect().left));
  }

  function onpointerdown(event: PointerEvent): void {
    if (event.button !== 0) return;
    track.setPointerCapture(event.pointerId);
    // A finger may be about to scroll the page, which cancels the pointer before it lifts.
    if (event.pointerType !== 'touch') follow(event);
  }

  function onkeydown(event: KeyboardEvent): void {
    const last = stops.length - 1;
    const [arrow, page] = [Math.ceil(last / ARROW_STEPS), Math.ceil(last / PAGE_STEPS)];
    const moves: Partial<Record<string, number>> = {
      ArrowLeft: -arrow,
      ArrowDown: -arrow,
      ArrowRight: arrow,
      ArrowUp: arrow,
      PageDown: -page,
      PageUp: page,
      Home: -last,
      End: last,
    };
    const move = moves[event.key];
    if (move === undefined) return;
    event.preventDefault();
    onMove(Math.min(last, Math.max(0, index + move)));
  }
</script>

<div
  bind:this={track}
  class="track"
  role="slider"
  tabindex="0"
  aria-label={label}
  aria-valuemin={0}
  aria-valuemax={stops.length - 1}
  aria-valuenow={index}
  aria-valuetext={valueText}
  style:top="{frame.top}px"
  style:height="{frame.bottom - frame.top}px"
  {onpointerdown}
  onpointermove={follow}
  onpointerup={follow}
  {onkeydown}
>
  <div class="line" style:left="{frame.x(stops[index])}px">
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
