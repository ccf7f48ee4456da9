<!-- @component A bar of doubt, with the threshold that the reply ran with marked across it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatBits } from './captions.ts';

  interface Props {
    score: number;
    threshold: number;
    top: number;
    /** A slider, which is laid over the bar. */
    children?: Snippet;
  }

  let { score, threshold, top, children }: Props = $props();

  const share = (bits: number): number => Math.max(0, Math.min(1, bits / top));
  const mark = $derived(`threshold ${threshold > top ? `above ${top}` : formatBits(threshold)}`);
</script>

<div class="gauge" role="group" aria-label="Doubt {formatBits(score)}, {mark}">
  <span class="label" style:--at={share(threshold)}>{mark}</span>
  <div class="track">
    <div class="fill" style:width="{share(score) * 100}%"></div>
    <div class="mark" style:left="{share(threshold) * 100}%"></div>
    {@render children?.()}
  </div>
  <span class="label doubt" style:--at={share(score)}>doubt {formatBits(score)}</span>
</div>

<style>
  .gauge {
    margin: 0.6rem 0 0.2rem 1.6rem;
    font-size: 0.75rem;
    font-variant-numeric: tabular-nums;
  }

  /* Slides by its own width as it goes, so that it stays inside at both ends. */
  .label {
    position: relative;
    left: calc(var(--at) * 100%);
    display: block;
    width: fit-content;
    translate: calc(var(--at) * -100%);
  }

  .doubt {
    color: var(--doubt);
    font-weight: 600;
  }

  .track {
    position: relative;
    height: 0.6rem;
    margin-block: 0.45rem;
    border-radius: 3px;
    background: var(--line);
    forced-color-adjust: none;
  }

  .fill {
    height: 100%;
    border-radius: inherit;
    background: var(--doubt);
  }

  .mark {
    position: absolute;
    inset-block: -0.45rem;
    border-left: 2px solid var(--ink);
    translate: -1px;
  }
</style>
