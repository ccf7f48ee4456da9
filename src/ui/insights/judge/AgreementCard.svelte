<!-- @component A share with its interval, drawn against the share that chance would give. -->
<script lang="ts">
  import type { Agreement } from '../../../lab/judging/agreement.ts';
  import { formatCount } from '../../format.ts';

  interface Props {
    label: string;
    agreement: Agreement;
    /** Stands in for the figure while there is nothing to count. */
    empty: string;
    onOpen: (title: string, traceIds: string[]) => void;
  }

  let { label, agreement, empty, onOpen }: Props = $props();

  const STANDINGS: Record<Agreement['standing'], string> = {
    'too-few': 'too few to tell',
    below: 'below chance',
    at: 'at chance',
    above: 'above chance',
  };

  const { agreed, compared, low, high, chance, standing } = $derived(agreement);
  const share = $derived(agreed.length / compared.length);
  const percent = (value: number): string => `${Math.round(value * 100)}%`;
</script>

<button
  aria-haspopup="dialog"
  disabled={compared.length === 0}
  onclick={() => onOpen(label, compared)}
>
  <span class="eyebrow">{label}</span>
  {#if compared.length === 0}
    <small>{empty}</small>
  {:else}
    <span><strong>{percent(share)}</strong> <em class={standing}>{STANDINGS[standing]}</em></span>
    <span class="scale" aria-hidden="true">
      <span class="range" style:left={percent(low)} style:right={percent(1 - high)}></span>
      <span class="chance" style:left={percent(chance)}></span>
      <span class="share" style:left={percent(share)}></span>
    </span>
    <small>
      {formatCount(agreed.length)} of {formatCount(compared.length)} · 95% interval {percent(low)} to
      {percent(high)} · chance {percent(chance)}
    </small>
  {/if}
</button>

<style>
  button {
    display: grid;
    align-content: start;
    gap: 0.3rem;
    padding: 0.7rem 0.9rem 0.75rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    text-align: start;

    &:enabled:hover {
      border-color: var(--line-strong);
      cursor: pointer;
    }
  }

  strong {
    margin-right: 0.25rem;
    font: 600 1.5rem var(--serif);
  }

  em,
  small {
    color: var(--ink-soft);
    font-size: 0.8125rem;
    font-style: normal;
  }

  .at,
  .below {
    color: var(--doubt);
    font-weight: 600;
  }

  .scale {
    position: relative;
    height: 6px;
    margin-block: 0.3rem;
    border-radius: 3px;
    background: var(--hover);

    span {
      position: absolute;
      inset-block: 0;
    }
  }

  .range {
    border-radius: 3px;
    background: color-mix(in srgb, var(--critique) 45%, transparent);
  }

  .chance {
    margin-block: -4px;
    border-left: 2px dotted var(--ink);
    translate: -50%;
  }

  .share {
    width: 10px;
    margin-block: -2px;
    border-radius: 50%;
    background: var(--critique);
    translate: -50%;
  }
</style>
