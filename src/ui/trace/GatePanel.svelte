<!-- @component The draft's doubt against the gate's threshold, which the person may move. -->
<script lang="ts">
  import { decideGate } from '../../reflection/gate/gate.ts';
  import type { Token } from '../../reflection/model.ts';
  import type { Trace } from '../../reflection/trace.ts';
  import { gaugeTop } from './chart.ts';
  import EntropyChart from './EntropyChart.svelte';
  import { describeDecision, describeScore, formatBits } from './gate-words.ts';
  import Gauge from './Gauge.svelte';

  interface Props {
    trace: Trace;
    question: string;
    /** The draft's. */
    tokens: Token[];
    /** The fixed threshold for new replies; null while it follows the budget. */
    threshold?: number | null;
    onThreshold?: (bits: number | null) => void;
  }

  let { trace, question, tokens, threshold = null, onThreshold }: Props = $props();

  const { gate } = $derived(trace);
  const used = $derived(gate?.threshold ?? 0);
  // Derived once, so that the axis does not slide under the pointer.
  const top = $derived(gaugeTop(gate?.score ?? 0, used));
  let trial = $derived(threshold ?? Math.min(used, top));
</script>

<p>
  {#if gate}{describeScore(gate, trace.settings.signal)}{/if}
  {describeDecision(trace)}
</p>
{#if gate && gate.kind !== 'open'}
  <Gauge score={gate.score} threshold={used} {top} />
  <!-- A summed score is on another scale, so it says nothing about new replies. -->
  {#if onThreshold && gate.kind}
    {const draft = $derived({ score: gate.score, kind: gate.kind, faulty: gate.cause === 'check' })}
    {const fires = $derived(decideGate(draft, trial, null).fired)}
    {const verdict = $derived(
      `At ${formatBits(trial)} bits, this draft ${fires ? 'would' : 'would not'} fire the gate.`,
    )}
    <input
      type="range"
      aria-label="Threshold for new replies"
      aria-valuetext={verdict}
      min="0"
      max={top}
      step="0.1"
      value={trial}
      oninput={({ currentTarget }) => (trial = currentTarget.valueAsNumber)}
      onchange={() => onThreshold(trial)}
    />
    <p class="control">
      <span class={{ fires }}>{verdict}</span>
      {#if threshold === null}
        <span>Move the slider to fix the threshold for new replies.</span>
      {:else}
        <button class="button small" onclick={() => onThreshold(null)}>
          Follow my budget again
        </button>
      {/if}
    </p>
  {/if}
{/if}
<EntropyChart {tokens} {question} />

<style>
  p {
    margin: 0;
    font-size: 0.8125rem;
  }

  /* The thumb's centre stops half a thumb short of each end, so this lines it up with the gauge. */
  input {
    display: block;
    width: calc(100% - 1.6rem + 16px);
    height: 1.5rem;
    margin: 0 0 0 calc(1.6rem - 8px);
  }

  .control {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 0.25rem 1rem;
    min-height: 1.875rem;
    padding-left: 1.6rem;
    color: var(--ink-soft);
    font-size: 0.75rem;
  }

  .fires {
    color: var(--doubt);
  }
</style>
