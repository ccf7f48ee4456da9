<!-- @component One figure with its interval and sample size. It opens the replies behind it. -->
<script lang="ts">
  import type { Estimate } from '../../lab/insights/estimates.ts';
  import Explained from '../components/Explained.svelte';
  import { intervalText, wholePercent } from './format.ts';

  interface Props {
    label: string;
    meaning: string;
    estimate: Estimate | null;
    /** The sample behind the figure, such as "12 of 40 rated". */
    sample: string;
    /** Formats a figure that is not a share. Such a figure has no track from 0 to 100%. */
    format?: (value: number) => string;
    /** The share that guessing would give, to mark on the track. */
    chance?: number;
    onOpen: () => void;
  }

  let { label, meaning, estimate, sample, format, chance, onOpen }: Props = $props();
</script>

<div class="tile surface" role="group" aria-label={label}>
  <h3><Explained term={label} {meaning} /></h3>
  {#if estimate}
    <button
      class="bare-button numeric"
      aria-haspopup="dialog"
      title="Show the replies"
      onclick={onOpen}
    >
      <strong>{(format ?? wholePercent)(estimate.value)}</strong>
      <small class="caption">{intervalText(estimate, format)}</small>
      {#if !format && estimate.interval}
        {const { low, high } = $derived(estimate.interval)}
        <span class="track">
          <span class="span" style:left="{low * 100}%" style:right="{100 - high * 100}%"></span>
          {#if chance !== undefined}<span class="chance" style:left="{chance * 100}%"></span>{/if}
          <span class="dot" style:left="{estimate.value * 100}%"></span>
        </span>
      {/if}
      <small class="sample caption">{sample}</small>
    </button>
  {:else}
    <p class="caption">
      <strong aria-hidden="true">–</strong> <small class="sample caption">{sample}</small>
    </p>
  {/if}
</div>

<style>
  .tile {
    display: grid;
    grid-template: auto 1fr / minmax(0, 1fr);
    overflow: clip;
  }

  h3 {
    margin: 0;
    padding: 0.6rem 0.8rem 0;
    font-size: 0.8125rem;
    font-weight: 600;

    :global(button) {
      text-align: start;
    }
  }

  button,
  p {
    display: flex;
    flex-wrap: wrap;
    align-content: start;
    align-items: baseline;
    gap: 0 0.5rem;
    margin: 0;
    padding: 0.1rem 0.8rem 0.6rem;
  }

  button {
    outline-offset: -2px;
  }

  .tile:has(> button:hover) {
    background: var(--panel);
  }

  strong {
    font-size: 1.5rem;
  }

  .sample {
    width: 100%;
  }

  .track {
    position: relative;
    width: 100%;
    height: 4px;
    margin-block: 0.3rem 0.5rem;
    border-radius: 2px;
    background: var(--hover);
  }

  .span,
  .dot {
    position: absolute;
    inset-block: 0;
    border-radius: 4px;
    background: var(--draft);
  }

  .span {
    opacity: 0.4;
  }

  .chance {
    position: absolute;
    inset-block: -4px;
    border-left: 2px dotted var(--ink);
    translate: -50%;
  }

  .dot {
    width: 8px;
    margin: -2px -4px;
  }
</style>
